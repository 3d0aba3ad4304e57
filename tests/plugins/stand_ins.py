"""Stages that tests load as a user's own, through --config-dir."""

import hashlib
import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import numpy as np


def record_call(kind):
    with Path(os.environ["CALLS"]).open("a") as log:
        log.write(kind + "\n")


class Levels:
    """Hears a word for the relative level of each sixth of the audio."""

    def transcribe(self, samples):
        record_call("transcribe")
        if len(samples) == int(os.environ.get("FAIL_AT_LENGTH", "0")):
            raise RuntimeError("the recognizer broke")
        powers = np.array([np.var(part) for part in np.array_split(samples, 6)]) + 1e-20
        return " ".join(f"w{int(level)}" for level in -10 * np.log10(powers / powers.max()))


def scaled_sum(steering, scale: float):
    record_call("beamform")
    return scale * steering / steering.shape[1]


def wrong_shape(steering):
    return steering[:, :1]


def two_beams(steering):
    record_call("separate")
    return steering / steering.shape[-1]


class Slow(Levels):
    """The same words, after a pause. A file named `die` makes one process kill itself."""

    def __init__(self):
        record_call("load")

    def transcribe(self, samples):
        with suppress(FileNotFoundError):
            Path("die").unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        if os.environ.get("ALWAYS_DIE"):
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(0.03)
        return super().transcribe(samples)


def busy(steering):
    """Compiled code that takes no notice of signals, for a minute or more."""
    record_call("busy")
    hashlib.pbkdf2_hmac("sha256", b"", b"", 2**29)
