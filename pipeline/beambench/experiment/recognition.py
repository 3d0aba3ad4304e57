"""Runs a plan as far as the hypotheses."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import batched

from beambench.errors import concerning
from beambench.experiment.engine import Engine
from beambench.experiment.jobs import Job
from beambench.experiment.plan import Plan, Row
from beambench.experiment.steps import Evaluator, Keep, Step, stored
from beambench.experiment.systems import Signal
from beambench.experiment.targets import Target
from beambench.features.extraction import extract
from beambench.recognizers.calls import transcribe
from beambench.recognizers.command import Command, transcribe_files
from beambench.recognizers.kaldi import FourPasses, transcribe_speakers
from beambench.terminal import note

type Passes = list[dict[str, str]]  # each pass's hypotheses, by utterance
type Group = tuple[str, list[str], Step]  # a title, the ids, and the step that hears them

_UNLABELLED_TOGETHER = 25  # they share the loading of the graph, and nothing else
_FILES_TOGETHER = 100  # for one start of a user's program


def recognise(plan: Plan, engine: Engine) -> dict[Row, Passes]:
    with concerning("recognizer"):
        recognizers = {
            row: Target(row.chain.settings.recognizer).step(Keep.WORKER, {}) for row in plan.rows
        }
    grouped: dict[Row, dict[str, Step]] = {
        row: {} for row, step in recognizers.items() if step.function in {FourPasses, Command}
    }

    def fetch() -> None:
        for step in {step.key: step for step in recognizers.values()}.values():
            if hasattr(step.function, "fetch"):
                Evaluator()(step).fetch()

    def goals(row: Row, signal: Signal) -> dict[str, Step]:
        if row in grouped:
            takes_audio = recognizers[row].function is Command
            grouped[row][signal.id] = signal.audio if takes_audio else cepstra_of(row, signal)
            return {"input": grouped[row][signal.id]}
        arguments = {"recognizer": recognizers[row], "batch": signal.audio}
        return {"text": Step(Keep.BATCHED, transcribe, arguments)}

    heard: dict[Row, Passes] = {row: [{}] for row in plan.rows}
    title = "Enhancing" if len(grouped) == len(recognizers) else "Recognizing"
    for row, utterance, result in plan.run(engine, title, goals, fetch):
        if row not in grouped:
            heard[row][0][utterance.id] = result["text"]
    return heard | _in_groups(engine, recognizers, grouped)


def cepstra_of(row: Row, signal: Signal, vtln_warp: float = 1.0) -> Step:
    front_end = row.chain.settings.features
    return stored(extract, front_end=front_end, samples=signal.audio, vtln_warp=vtln_warp)


def _in_groups(
    engine: Engine, recognizers: dict[Row, Step], inputs: dict[Row, dict[str, Step]]
) -> dict[Row, Passes]:
    adapting = [row for row in inputs if recognizers[row].function is FourPasses]
    if any(
        not u.speaker or row.is_unnamed(u)
        for row in adapting
        for u in row.chain.utterances.values()
    ):
        note("Utterances without a speaker are adapted to one by one.")
    groups = [
        (row, *group)
        for row, own in inputs.items()
        for group in (_by_speaker if row in adapting else _by_count)(row, recognizers[row], own)
    ]
    jobs = (Job(title, {row.name: {"passes": step}}) for row, title, _, step in groups)
    results = engine.run("Recognizing", jobs, len(groups))
    heard: dict[Row, Passes] = {}
    for (row, _, names, _), result in zip(groups, results, strict=True):
        passes = result[row.name]["passes"]
        for table, texts in zip(heard.setdefault(row, [{} for _ in passes]), passes, strict=True):
            table.update(
                (n, text) for n, text in zip(names, texts, strict=True) if text is not None
            )
    return heard


def _by_speaker(row: Row, recognizer: Step, cepstra: dict[str, Step]) -> Iterator[Group]:
    """Adaptation pools a speaker's utterances, so one step, and its key, covers them all."""
    own: dict[str, list[str]] = defaultdict(list)
    for name, utterance in sorted(row.chain.utterances.items()):
        own["" if row.is_unnamed(utterance) else utterance.speaker or ""].append(name)
    alone = batched(own.pop("", []), _UNLABELLED_TOGETHER, strict=False)
    groups = {f"utterances from {names[0]} on": [[name] for name in names] for names in alone}
    groups |= {f"speaker {speaker}": [names] for speaker, names in own.items()}
    for title, speakers in groups.items():
        inputs = [[cepstra[name] for name in names] for names in speakers]
        arguments = {"recognizer": recognizer, "speakers": inputs}
        step = Step(Keep.DISK_BY_CONTENT, transcribe_speakers, arguments)
        yield title, [name for names in speakers for name in names], step


def _by_count(_: Row, recognizer: Step, audio: dict[str, Step]) -> Iterator[Group]:
    for names in batched(sorted(audio), _FILES_TOGETHER, strict=False):
        arguments = {"recognizer": recognizer, "audio": {name: audio[name] for name in names}}
        step = Step(Keep.DISK_BY_CONTENT, transcribe_files, arguments)
        yield f"utterances from {names[0]} on", list(names), step
