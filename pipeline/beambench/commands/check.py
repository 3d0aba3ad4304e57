"""Read a corpus and its positions to the last sample, and list every problem."""

from collections import Counter
from contextlib import suppress

from beambench import audio
from beambench.errors import InputError
from beambench.experiment.chain import Chain
from beambench.experiment.engine import Engine
from beambench.experiment.jobs import Job
from beambench.experiment.plan import check_transcripts, read_corpus, systems_of
from beambench.experiment.settings import Experiment
from beambench.experiment.stages import examine
from beambench.experiment.steps import Keep, Step
from beambench.manifest import Utterance
from beambench.problems import collecting, report


def main(experiment: Experiment) -> None:
    settings = experiment.settings
    extents: dict[str, audio.Extent] = {}
    with collecting() as problems:
        utterances = read_corpus(settings)
        check_transcripts(utterances)
        for utterance in utterances:
            with suppress(InputError):  # the chain reports it
                extents[utterance.id] = audio.inspect(
                    utterance.audio, utterance.start, utterance.end
                )
        _summarise(utterances, extents)
        chain = Chain(settings, utterances)
        systems = systems_of(chain, experiment.systems_named)
        close_talk_alone = all(extent.channels == 1 for extent in extents.values())
        chain.check(systems if experiment.systems_named or not close_talk_alone else [])
        with Engine(settings) as engine:
            _read_through([u for u in utterances if u.id in extents], engine)
    print(*(distinct := dict.fromkeys(problems)) or ["No problems."], sep="\n")
    if distinct:
        raise InputError(f"{len(distinct)} problem(s), listed above")


def _summarise(utterances: list[Utterance], extents: dict[str, audio.Extent]) -> None:
    def tally(counts: Counter[int]) -> str:
        return ", ".join(f"{value} ({count:,})" for value, count in counts.most_common())

    read = [(u, extents[u.id]) for u in utterances if u.id in extents]
    facts = {
        "Utterances": f"{len(utterances):,}",
        "Hours": f"{sum(extent.seconds for _, extent in read) / 3600:.2f}",
        "Speakers": len({u.speaker for u in utterances} - {None}),
        "Channels": tally(Counter(len(u.channels or ()) or e.channels for u, e in read)),
        "Sample rates": tally(Counter(extent.rate for _, extent in read)),
        "With text": f"{sum(u.text is not None for u in utterances):,}",
        "With close talk": f"{sum(bool(u.close_talk) for u in utterances):,}",
    }
    print(*(f"{name + ':':<17}{value}" for name, value in facts.items()), sep="\n")


def _read_through(utterances: list[Utterance], engine: Engine) -> None:
    def job(u: Utterance) -> Job:
        cuts = {"audio": u.audio} | ({"close_talk": (u.close_talk,)} if u.close_talk else {})
        steps = {
            # A problem names its file, so files of equal content must not share a key.
            name: Step(
                Keep.DISK, examine, {"paths": paths, "start": u.start, "end": u.end}, repr(paths)
            )
            for name, paths in cuts.items()
            if paths[0].is_file()
        }
        return Job(f"utterance {u.id}", {"check": steps})

    faults: Counter[str] = Counter()
    results = engine.run("Reading", map(job, utterances), len(utterances))
    for utterance, result in zip(utterances, results, strict=True):
        for problem, channels in result["check"].values():
            faults.update(f"Channel {index + 1} {fault}" for index, fault in channels)
            if problem:
                report(f"utterance {utterance.id}: {problem}")
    for fault, count in sorted(faults.items()):
        print(f"{fault} in {count:,} utterance(s), and is left out there.")
