"""An experiment's rows, a system at a point of the sweep each, and the jobs that make them."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from msgspec import structs

from beambench.corpora.selection import spread
from beambench.errors import InputError, concerning
from beambench.experiment.chain import Chain
from beambench.experiment.digests import digest
from beambench.experiment.engine import Engine
from beambench.experiment.jobs import Job
from beambench.experiment.rooms import check_dry_speech
from beambench.experiment.settings import Experiment, Settings, System
from beambench.experiment.steps import Step
from beambench.experiment.systems import FrontEnd, Signal
from beambench.experiment.targets import Target
from beambench.manifest import Utterance
from beambench.problems import report
from beambench.scoring.table import name_of
from beambench.terminal import note


@dataclass(eq=False)
class Row:
    system: str
    swept: dict[str, str]  # only the keys that affect this system
    chain: Chain

    @property
    def front_end(self) -> FrontEnd:
        return self.chain.front_ends[self.system]

    def is_unnamed(self, utterance: Utterance) -> bool:
        """Whether its output may be that of the other speaker in the recording."""
        named = self.front_end.system.close_talk or self.front_end.finished
        return not named and self.chain.is_unnamed(utterance)

    @property
    def name(self) -> str:
        return name_of(self.system, self.swept)


def read_corpus(settings: Settings) -> list[Utterance]:
    reader = Target(settings.corpus)
    if not (utterances := reader()):
        source = next(filter(None, reader.options.values()), "the corpus")
        raise InputError(f"{source}: no utterances")
    return spread(utterances, settings.limit)


def read_close_talk(settings: Settings) -> list[Utterance]:
    for utterance in (utterances := read_corpus(settings)):
        with concerning(f"utterance {utterance.id}"):
            check_dry_speech(utterance)
    return utterances


def check_transcripts(utterances: list[Utterance]) -> bool:
    """Whether there are transcripts. With only some, the other utterances would drop out."""
    untranscribed = [utterance.id for utterance in utterances if utterance.text is None]
    for name in untranscribed if len(untranscribed) < len(utterances) else []:
        report(f"utterance {name} has no text, though others have")
    return not untranscribed


def systems_of(chain: Chain, named: bool) -> list[str]:
    """Unless it was `named`, close talk is left out where it would cover part of the corpus."""
    systems = list(chain.settings.systems)
    if not named and (lacking := chain.without_close_talk):
        share = f"{len(lacking):,} of {len(chain.utterances):,} utterances, such as {lacking[0]},"
        for name in [name for name in systems if chain.front_ends[name].needs_close_talk]:
            note(f"{name} is left out: {share} have no close-talk audio")
            systems.remove(name)
    return systems


class Plan:
    """`beyond_audio` gives the settings, besides its audio, that a row's result depends on."""

    def __init__(self, experiment: Experiment, beyond_audio: Callable[[Settings], object]) -> None:
        corpora: dict[str, list[Utterance]] = {}
        rows: list[Row] = []
        for swept, settings in experiment.points:
            if (corpus := digest([settings.corpus, settings.limit])) not in corpora:
                corpora[corpus] = read_corpus(settings)
            chain = Chain(settings, corpora[corpus])
            systems = systems_of(chain, experiment.systems_named)
            chain.check(systems)
            rows += [Row(name, swept, chain) for name in systems]
        self._adopt(sorted(rows, key=lambda row: experiment.settings.systems.index(row.system)))
        self._recordings = _recordings(self._points)
        if len(experiment.points) > 1:
            self._adopt(_distinct(self._fingerprints(beyond_audio)))

    @property
    def has_unnamed(self) -> bool:
        return any(row.is_unnamed(u) for row in self.rows for u in row.chain.utterances.values())

    def _adopt(self, rows: list[Row]) -> None:
        self.rows = rows
        self._points: dict[Chain, list[Row]] = defaultdict(list)
        for row in rows:
            self._points[row.chain].append(row)

    def _signals(self, name: str) -> dict[Row, Signal]:
        """An utterance's steps in every row that has it."""
        found: dict[Row, Signal] = {}
        for chain, rows in self._points.items():
            if utterance := chain.utterances.get(name):
                signals = chain.signals(utterance, [row.system for row in rows])
                found |= {row: signals[row.system] for row in rows}
        return found

    def run(
        self,
        engine: Engine,
        title: str,
        goals: Callable[[Row, Signal], dict[str, Step]],
        prepare: Callable[[], Any] | None = None,
    ) -> Iterator[tuple[Row, Utterance, dict[str, Any]]]:
        """The results of `goals`, for each utterance and row. One job makes all of its rows."""
        # Rows that share a recording or a separation come together, so that it can soon be freed.
        in_order = [row for rows in self._points.values() for row in rows]

        def wanted(row: Row, signal: Signal) -> dict[str, Step]:
            return goals(row, signal) | ({"faults": signal.faults} if signal.faults else {})

        def label(row: Row, name: str, names: list[str]) -> str:
            return row.name if len(names) == 1 else f"{row.name} for {name}"

        def job(names: list[str]) -> Job:
            signals = {name: self._signals(name) for name in names}
            steps = {
                label(row, name, names): wanted(row, signals[name][row])
                for row, name in product(in_order, names)
                if row in signals[name]
            }
            return Job(f"utterance {' and '.join(names)}", steps)

        noted = set()
        finished = engine.run(title, map(job, self._recordings), len(self._recordings), prepare)
        for names, results in zip(self._recordings, finished, strict=True):
            for name, row in product(names, self.rows):
                if (result := results.get(label(row, name, names))) is None:
                    continue
                for index, fault in result.get("faults", []):
                    if index not in noted:
                        noted.add(index)
                        note(f"channel {index + 1} {fault} in {name}; it is left out wherever so")
                yield row, row.chain.utterances[name], result

    def fill(
        self, engine: Engine, title: str, goal: Callable[[Row, Signal], Step]
    ) -> dict[Row, dict[str, Step]]:
        """Put `goal` into the cache. Returns its steps by id, for loading them one at a time."""
        steps: dict[Row, dict[str, Step]] = {row: {} for row in self.rows}

        def goals(row: Row, signal: Signal) -> dict[str, Step]:
            return {"goal": steps[row].setdefault(signal.id, goal(row, signal))}

        deque(self.run(engine, title, goals), maxlen=0)
        return steps

    def _fingerprints(self, beyond_audio: Callable[[Settings], object]) -> dict[Row, str]:
        prints = {row: digest(beyond_audio(row.chain.settings)) for row in self.rows}
        for name in (name for names in self._recordings for name in names):
            for row, signal in self._signals(name).items():
                utterance = row.chain.utterances[name]
                seen = name, utterance.text, utterance.speaker, signal.audio
                prints[row] = digest([prints[row], seen])
        return prints


def single_signal(experiment: Experiment, name: str, system: System) -> tuple[Plan, Row]:
    """A plan for one microphone, whatever systems the recipe lists."""
    alone = structs.replace(experiment.settings, systems=[name], system={name: system})
    plan = Plan(experiment._replace(points=[({}, alone)]), lambda _: None)
    return plan, plan.rows[0]


def _recordings(chains: Iterable[Chain]) -> list[list[str]]:
    """The ids of each job: speakers who overlap go together, to be separated once."""
    companies: dict[str, tuple[str, ...]] = {}
    for chain in chains:
        for name, utterance in chain.utterances.items():
            companies.setdefault(name, tuple(u.id for u in chain.company(utterance)))
    names: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name, company in companies.items():
        names[company].append(name)
    return list(names.values())


def _distinct(fingerprints: dict[Row, str]) -> list[Row]:
    """List a system once for the values of a key that makes no difference to it."""
    effects: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for row, fingerprint in fingerprints.items():
        for key in row.swept:
            effects[row.system, key, repr(row.swept | {key: ""})].add(fingerprint)
    affected = {(system, key) for (system, key, _), seen in effects.items() if len(seen) > 1}
    rows: dict[str, Row] = {}
    for row in fingerprints:
        swept = {key: value for key, value in row.swept.items() if (row.system, key) in affected}
        reduced = replace(row, swept=swept)
        rows.setdefault(reduced.name, reduced)
    return list(rows.values())
