"""Runs jobs on workers. They fill the cache, and the results are read from it."""

import os
import pickle
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

from rich.progress import MofNCompleteColumn, Progress

from beambench.errors import InputError, concerning
from beambench.experiment import cache
from beambench.experiment.clusters import processes
from beambench.experiment.digests import digest
from beambench.experiment.settings import Settings
from beambench.experiment.steps import Evaluator, Keep, Step, steps_below
from beambench.experiment.targets import Target
from beambench.terminal import messages, note

_JOBS_AHEAD = 8  # for each worker: enough that one long job leaves none idle
_MOST_RESTARTS = 2  # while waiting for one job

type Results = dict[str, dict[str, Any]]
type Pending = deque[tuple[Job, Future[None] | None]]  # None is for this process


class Job(NamedTuple):
    """Stored steps that one worker makes together, because they share their inputs."""

    name: str
    goals: dict[str, dict[str, Step]]  # named steps, under the label that an error should carry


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
                results = _evaluate(pending.popleft()[0])
                progress.advance(bar)
                return results

            alone = self._cluster.function is processes and 1 in {self.workers, total}
            for job in jobs:
                steps = (step for named in job.goals.values() for step in named.values())
                missing = not all(cache.holds(step.key) for step in steps)
                if missing and prepare:
                    prepare()
                    prepare = None
                pending.append((job, self._submit(job) if missing and not alone else None))
                if len(pending) > self.workers * _JOBS_AHEAD:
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


def _evaluate(job: Job) -> Results:
    """Subbands and the like are dropped after their last use, or a sweep would hold them all."""
    evaluate, seen = Evaluator(), set[str]()
    last_uses = {label: list(steps_below(job.goals[label], seen)) for label in reversed(job.goals)}
    results: Results = {label: {} for label in job.goals}
    batches: dict[str, dict[tuple[str, str], Step]] = defaultdict(dict)
    for label, steps in job.goals.items():
        with concerning(f"{job.name}, {label}"):
            for name, step in steps.items():
                if step.keep is Keep.BATCHED and evaluate.lacks(step):
                    kind = digest([step.function, step.arguments | {"batch": None}])
                    batches[kind][label, name] = step
                else:
                    results[label][name] = evaluate(step)
        evaluate.forget(last_uses[label])
    for batch in batches.values():
        with concerning(f"{job.name}, {' or '.join(label for label, _ in batch)}"):
            evaluate.call_together(list(batch.values()))
            for (label, name), step in batch.items():
                results[label][name] = evaluate(step)
    return results


def _fill(job: bytes, folder: Path, here: Path, search_path: list[str]) -> None:
    """A cluster's worker may know nothing of this run, nor where to find a user's modules."""
    os.environ["BEAMBENCH_CACHE"] = str(folder)
    os.chdir(here)
    sys.path += [entry for entry in search_path if entry not in sys.path]
    _evaluate(pickle.loads(job))
