"""Runs jobs on workers. They fill the cache, and the results are read from it."""

import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from rich.progress import MofNCompleteColumn, Progress

from beambench.errors import InputError, concerning
from beambench.experiment import cache
from beambench.experiment.clusters import processes
from beambench.experiment.jobs import Job, Results
from beambench.experiment.settings import Settings
from beambench.experiment.targets import Target
from beambench.terminal import messages, note

_JOBS_AHEAD = 8  # for each worker: enough that one long job leaves none idle
_MOST_RESTARTS = 2  # while waiting for one job

type Pending = deque[tuple[Job, Future[None] | None]]  # None is for a job that is cached


class Engine(ExitStack):
    """Workers start with the first job that is not cached, and stop at the end of the block."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.workers = settings.jobs or os.process_cpu_count() or 1
        with concerning("engine"):
            self._cluster = Target(settings.engine, ["workers"])
        self._pool: Executor | None = None

    def run(
        self, title: str, jobs: Iterable[Job], total: int, prepare: Callable[[], Any] | None = None
    ) -> Iterator[Results]:
        """Each job's results, in order. `prepare` runs before the first one that is not cached."""
        pending: Pending = deque()
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        hidden = not messages.is_terminal
        with Progress(*columns, console=messages, transient=True, disable=hidden) as progress:
            bar = progress.add_task(title, total=total)

            def finish() -> Results:
                self._await_first(pending)
                results = pending.popleft()[0].results()
                progress.advance(bar)
                return results

            alone = self._cluster.function is processes and 1 in {self.workers, total}
            for job in jobs:
                future = None
                if not job.is_cached:
                    if prepare:
                        prepare()
                        prepare = None
                    if alone:
                        job.fill_cache()
                    else:
                        future = self._submit(job)
                pending.append((job, future))
                if alone or len(pending) > self.workers * _JOBS_AHEAD:
                    yield finish()
            while pending:
                yield finish()

    def _await_first(self, pending: Pending) -> None:
        """A worker that dies takes the whole pool with it, so another pool starts."""
        for restarts in range(_MOST_RESTARTS + 1):
            if restarts:
                note("A worker died; its work starts again.")
                self.close()
                self._pool = None
                for index, (job, future) in enumerate(list(pending)):
                    pending[index] = job, future and self._submit(job)
            with suppress(BrokenProcessPool):
                if future := pending[0][1]:
                    future.result()
                return
        raise InputError(
            f"workers keep dying near {pending[0][0].name}, perhaps for lack of memory: "
            "fewer jobs=N need less"
        )

    def _submit(self, job: Job) -> Future[None]:
        if self._pool is None:
            cluster = self._cluster.function(self.workers, **self._cluster.options)
            self._pool = self.enter_context(cluster)
        try:
            return self._pool.submit(
                _fill, pickle.dumps(job), cache.folder().absolute(), Path.cwd(), sys.path
            )
        except BrokenProcessPool as error:
            lost: Future[None] = Future()
            lost.set_exception(error)
            return lost


def _fill(job: bytes, folder: Path, here: Path, search_path: list[str]) -> None:
    """A cluster's worker may know nothing of this run, nor where to find a user's modules."""
    os.environ["BEAMBENCH_CACHE"] = str(folder)
    os.chdir(here)
    sys.path += [entry for entry in search_path if entry not in sys.path]
    pickle.loads(job).fill_cache()
