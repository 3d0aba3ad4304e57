"""A job is what one worker makes of one recording, for every row of the table."""

from collections import defaultdict
from typing import Any, NamedTuple

from beambench.errors import concerning
from beambench.experiment import cache
from beambench.experiment.digests import digest
from beambench.experiment.steps import Evaluator, Keep, Step, steps_below

type Results = dict[str, dict[str, Any]]


class Job(NamedTuple):
    """Steps that are made together, because they share their inputs."""

    name: str
    goals: dict[str, dict[str, Step]]  # named steps, under the label that an error should carry

    @property
    def is_cached(self) -> bool:
        return all(cache.holds(s.key) for steps in self.goals.values() for s in steps.values())

    def fill_cache(self) -> None:
        """Subbands and the like go after their last use, or a sweep would hold them all."""
        evaluate, seen = Evaluator(), set[str]()
        last_uses = {
            label: list(steps_below(steps, seen)) for label, steps in reversed(self.goals.items())
        }
        batches: dict[str, list[tuple[str, Step]]] = defaultdict(list)
        for label, steps in self.goals.items():
            with concerning(f"{self.name}, {label}"):
                for step in steps.values():
                    if step.keep is Keep.BATCHED and evaluate.lacks(step):
                        kind = digest([step.function, step.arguments | {"batch": None}])
                        batches[kind].append((label, step))
                    else:
                        evaluate(step)
            evaluate.forget(last_uses[label])
        for batch in batches.values():
            with concerning(f"{self.name}, {' or '.join(label for label, _ in batch)}"):
                evaluate.call_together([step for _, step in batch])

    def results(self) -> Results:
        with concerning(self.name):
            results: Results = Evaluator()(self.goals)
        return results
