"""What an utterance costs a worker, and the one process that plans, sends and collects them all."""

import os
import resource
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from beambench import cli

from benchmarks.measuring import STAND_IN, recorded

FEW, MANY, SECONDS = 10, 110, 7


def spent(root, engine, count):
    """Processor seconds of this process, which holds Dask's scheduler too, and of the workers."""

    def clocks():
        return time.process_time(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    with TemporaryDirectory() as name, redirect_stdout(None), redirect_stderr(None):
        os.environ |= {"BEAMBENCH_CACHE": f"{name}/cache", "CALLS": os.devnull}
        keys = *recorded(root, Path(name), count, SECONDS, 8), *STAND_IN, f"out={name}/out"
        before = clocks()
        assert not cli.main(["run", f"engine={engine}", *map(str, keys)])
        return [after - start for after, start in zip(clocks(), before, strict=True)]


def rows(root):
    for engine in "local", "dask":
        _, few, many = (spent(root, engine, count) for count in (FEW, FEW, MANY))
        planner, workers = ((b - a) / (MANY - FEW) for a, b in zip(few, many, strict=True))
        yield {
            "Engine": f"`{engine}`",
            "The planning process, ms": f"{1000 * planner:.0f}",
            "A worker, ms": f"{1000 * workers:.0f}",
        }
