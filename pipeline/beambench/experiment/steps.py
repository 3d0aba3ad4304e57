"""A step is a call that has not been made yet. Its arguments may be other steps.

Its key covers the function's code and all that goes in, so equal keys mean equal results.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from typing import Any

import numpy as np

from beambench.experiment import cache
from beambench.experiment.digests import digest


class Keep(Enum):
    """Where a step's result lives."""

    JOB = auto()  # in memory, for one utterance
    WORKER = auto()  # in memory, for the process: a model
    DISK = auto()
    DISK_BY_CONTENT = auto()  # also under its inputs' values, which outlast a change of code
    BATCHED = auto()  # as the last; the function takes a list as `batch`, and returns a list


class Step:
    __slots__ = ("arguments", "function", "keep", "key")

    def __init__(
        self,
        keep: Keep,
        function: Callable[..., Any],
        arguments: dict[str, Any],
        also_reads: object = None,
    ) -> None:
        self.keep, self.function, self.arguments = keep, function, arguments
        self.key = digest([function, arguments, also_reads])


def stored(function: Callable[..., Any], /, **arguments: Any) -> Step:
    return Step(Keep.DISK, function, arguments)


def transient(function: Callable[..., Any], /, **arguments: Any) -> Step:
    return Step(Keep.JOB, function, arguments)


def steps_below(wanted: Any, seen: set[str]) -> Iterator[Step]:
    """The steps in `wanted` and in their arguments that are not yet `seen`, which they then are."""
    match wanted:
        case Step(key=key) if key not in seen:
            seen.add(key)
            yield wanted
            yield from steps_below(wanted.arguments, seen)
        case list() | dict():
            for item in wanted.values() if isinstance(wanted, dict) else wanted:
                yield from steps_below(item, seen)


_MOST_RESIDENTS = 4
_residents: dict[str, Any] = {}


class Evaluator:
    """Makes the calls that a result needs, each once."""

    def __init__(self) -> None:
        self._results: dict[str, Any] = {}

    def __call__(self, wanted: Any) -> Any:
        """`wanted`, with each step in it replaced by its result."""
        match wanted:
            case Step(keep=Keep.WORKER):
                return self._resident(wanted)
            case Step(key=key):
                if key not in self._results:
                    self._results[key] = self._result(wanted)
                return self._results[key]
            case list():
                return [self(item) for item in wanted]
            case dict():
                return {name: self(item) for name, item in wanted.items()}
        return wanted

    def forget(self, steps: Iterable[Step]) -> None:
        for step in steps:
            self._results.pop(step.key, None)

    def lacks(self, step: Step) -> bool:
        """Whether a step that is kept by content still has to be called."""
        return not (cache.holds(step.key) or cache.holds(self._content_key(step)))

    def call_together(self, steps: list[Step]) -> None:
        """Store the results of batched steps that differ in `batch` alone."""
        distinct = {self._content_key(step): step for step in steps}
        for key, result in zip(distinct, self._call_batch(list(distinct.values())), strict=True):
            cache.store(key, result)
        self(steps)  # now under their own keys too

    def _call_batch(self, steps: list[Step]) -> Any:
        batch = [step.arguments["batch"] for step in steps]
        return steps[0].function(**self(steps[0].arguments | {"batch": batch}))

    def _resident(self, step: Step) -> Any:
        result = _residents.pop(step.key) if step.key in _residents else self._call(step)
        _residents[step.key] = result
        if len(_residents) > _MOST_RESIDENTS:
            del _residents[next(iter(_residents))]
        return result

    def _result(self, step: Step) -> Any:
        if step.keep is Keep.JOB:
            return self._call(step)
        if step.keep is Keep.DISK:
            return _cached(step.key, lambda: self._call(step))
        return _cached(step.key, lambda: _cached(self._content_key(step), lambda: self._call(step)))

    def _content_key(self, step: Step) -> str:
        inputs = {
            name: given if isinstance(given, Step) and given.keep is Keep.WORKER else self(given)
            for name, given in step.arguments.items()
        }
        return digest([step.function, inputs])

    def _call(self, step: Step) -> Any:
        if step.keep is Keep.BATCHED:
            return self._call_batch([step])[0]
        arguments = self(step.arguments)
        if not step.function.__module__.startswith("beambench."):
            # A user's function may write to its arrays, which the other systems share.
            arguments = {
                name: value.copy() if isinstance(value, np.ndarray) else value
                for name, value in arguments.items()
            }
        return step.function(**arguments)


def _cached(key: str, compute: Callable[[], Any]) -> Any:
    with suppress(KeyError):
        return cache.load(key)
    cache.store(key, result := compute())
    return result
