"""The `engine` group: each function gives an executor, and closes it at the end."""

import multiprocessing
import os
import signal
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Thread
from typing import Any

from beambench.errors import InputError, concerning
from beambench.extras import from_extra
from beambench.interrupts import terminate_descendants

_LOOPBACK = "127.0.0.1"
# Dask would have glibc hand every freed array back to the system, and fault it in again.
_WORKERS_ENVIRONMENT = {"MALLOC_TRIM_THRESHOLD_": str(2**26), "MALLOC_MMAP_THRESHOLD_": str(2**25)}


@contextmanager
def processes(workers: int) -> Iterator[Executor]:
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield pool
    except BaseException:
        for worker in multiprocessing.active_children():
            terminate_descendants(worker.pid)
        pool.terminate_workers()
        raise
    pool.shutdown()


@contextmanager
def dask(
    workers: int, address: str | None = None, slurm: dict[str, Any] | None = None
) -> Iterator[Executor]:
    """On the scheduler at `address`, on SLURM, or else on a cluster of this machine."""
    with from_extra("dask"):
        from distributed import Client, LocalCluster

    if not address:  # the workers that we start inherit it
        os.environ |= _WORKERS_ENVIRONMENT | dict(os.environ)
    with ExitStack() as stack:
        if address:
            target = address
        elif slurm:
            target = stack.enter_context(slurm_cluster(slurm))
            target.scale(workers)
        else:
            # A worker holds a model, whose size Dask would take for a leak.
            own = {
                "threads_per_worker": 1,
                "memory_limit": 0,
                "dashboard_address": f"{_LOOPBACK}:0",
            }
            quiet = {"scheduler_kwargs": {"dashboard": False}, "silence_logs": 50}
            target = stack.enter_context(
                LocalCluster(n_workers=workers, host=_LOOPBACK, **own, **quiet)
            )
        with concerning(f"cannot reach Dask at {target}"):
            client = stack.enter_context(Client(target, timeout=10))
        yield client.get_executor(pure=False)


def slurm_cluster(options: dict[str, Any]) -> Any:
    """One worker a core. `options` are those of dask-jobqueue's SLURMCluster."""
    with from_extra("dask"):
        from dask_jobqueue import SLURMCluster

    if not options.get("interface"):
        raise InputError(
            "SLURM's nodes must reach this one: name a network, as in +engine.slurm.interface=ib0"
        )
    sizes = {
        "cores": 1,
        "processes": options.get("cores", 1),
        "memory": f"{2 * options.get('cores', 1)}GB",
    }
    private = {"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"}
    return SLURMCluster(**(sizes | {"scheduler_options": private} | options))


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it ends, even if it was killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            terminate_descendants()
            os._exit(1)

    # A handler, unlike SIG_IGN, is not inherited by the programs that a worker starts.
    signal.signal(signal.SIGINT, lambda *_: None)
    Thread(target=watch, daemon=True).start()
