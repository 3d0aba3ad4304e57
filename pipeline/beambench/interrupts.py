"""Stopping on Ctrl-C or SIGTERM: soon, with no process left, and never amid a hand-over."""

import os
import signal
import socket
import time
from contextlib import suppress
from functools import cache
from threading import Lock, Thread

STATUS = 130
_GRACE_SECONDS = 1

uninterrupted = Lock()  # while it is held, a request to stop waits


def stop_promptly() -> None:
    """For the rest of this process. Python raises nothing while compiled code runs, so a thread
    learns of the signal too, and ends the process if it lingers."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach())
    signal.signal(signal.SIGTERM, _interrupt)
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:  # as for a shell's background job
        signal.signal(signal.SIGINT, _interrupt)
    Thread(target=_end_after_signal, args=[reader], daemon=True).start()


@cache
def say_stopped() -> None:
    from beambench.terminal import messages, note

    messages.show_cursor()
    note("beambench: stopped; the same command resumes")


def terminate_descendants(pid: int | None = None) -> None:
    """Of that process, or of this one: workers, Kaldi's binaries and users' programs."""
    import psutil

    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                process.terminate()


def _interrupt(*_: object) -> None:
    if not uninterrupted.locked():
        terminate_descendants()
        raise KeyboardInterrupt


def _end_after_signal(reader: socket.socket) -> None:
    while reader.recv(1)[0] not in {signal.SIGINT, signal.SIGTERM}:
        pass
    time.sleep(_GRACE_SECONDS)
    with uninterrupted:
        terminate_descendants()
        say_stopped()
        os._exit(STATUS)
