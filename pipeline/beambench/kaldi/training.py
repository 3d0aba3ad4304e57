"""The order of training, and the folders in the cache from which it resumes."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import accumulate
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NamedTuple

from beambench.experiment import cache
from beambench.experiment.digests import digest
from beambench.experiment.steps import Evaluator, Step
from beambench.kaldi import acoustic, graph
from beambench.kaldi.adaptation import numbered, write_speakers
from beambench.kaldi.archives import pack
from beambench.kaldi.binaries import Kaldi
from beambench.kaldi.lexicon import Lexicon, Pronunciation, compile_transducer
from beambench.terminal import note

_FIRST_SECONDS = 3600  # of the shortest utterances, for the models that only align
_PARTS = 8


class Example(NamedTuple):
    speaker: str
    words: list[str]
    seconds: float
    cepstra: Step


class Stage(NamedTuple):
    folder: Path
    parts: list[str]


class Trainer:
    def __init__(self, lexicon: Lexicon, workers: int) -> None:
        self._lexicon, self._workers = lexicon, workers

    def grammar(self, lm: Path, vocabulary: Iterable[str]) -> Stage:
        words = {word: self._lexicon[word] for word in vocabulary}
        return self._stage(graph.grammar, {}, lm=lm, words=words, phones=self._lexicon.phones)

    def graph(self, grammar: Stage, ml: Stage) -> Stage:
        return self._stage(graph.graph, {"grammar": grammar, "ml": ml})

    def ml_model(self, examples: list[Example], cepstra: int, states: int, gaussians: int) -> Stage:
        phones = self._lexicon.phones
        ranked = sorted(examples, key=lambda example: example.seconds)
        before = accumulate((example.seconds for example in ranked), initial=0.0)
        few = self._data([e for e, t in zip(ranked, before, strict=False) if t < _FIRST_SECONDS])
        data = self._data(examples)
        mono = self._stage(acoustic.monophones, {"data": few}, phones=phones, cepstra=cepstra)
        small = {"phones": phones, "states": min(states, 600), "gaussians": min(gaussians, 3000)}
        deltas = self._stage(acoustic.delta_triphones, {"data": few, "before": mono}, **small)
        aligned = self._stage(
            acoustic.alignments, {"data": data, "before": deltas}, cepstra=cepstra
        )
        full = {"phones": phones, "states": states, "gaussians": gaussians}
        return self._stage(acoustic.lda_triphones, {"data": data, "before": aligned}, **full)

    def vtln(self, ml: Stage, by_warp: list[list[Step]]) -> Stage:
        warped = self._stage(warped_features, {}, by_warp=by_warp)
        return self._stage(acoustic.linear_vtln, {"warped": warped, "ml": ml})

    def sat_model(self, examples: list[Example], ml: Stage, vtln: Stage) -> Stage:
        links = {"data": self._data(examples), "ml": ml, "vtln": vtln}
        return self._stage(acoustic.speaker_adapted, links)

    def aligned(self, stage: Stage) -> int:
        """How many utterances the stage could align with their text."""
        kaldi = Kaldi(stage.folder, stage.parts, self._workers)
        return sum(
            part.count(b"\n") for part in kaldi.each("ali-to-phones model ark:ali.@ ark,t:-")
        )

    def _data(self, examples: list[Example]) -> Stage:
        words = sorted({word for example in examples for word in example.words})
        lexicon = {word: self._lexicon[word] for word in words}
        return self._stage(training_data, {}, parts=_balanced(examples), lexicon=lexicon)

    def _stage(self, make: Callable[..., None], links: dict[str, Stage], **options: Any) -> Stage:
        """A stage's folder is named by all that goes into it, and appears when it is complete."""
        key = digest([make, {name: stage.folder.name for name, stage in links.items()}, options])
        folder = cache.folder().absolute() / "training" / f"{make.__name__}-{key}"
        parts = links["data"].parts if "data" in links else []
        if not folder.exists():
            note(f"Training: {make.__name__.replace('_', ' ')}")
            folder.parent.mkdir(parents=True, exist_ok=True)
            partial = Path(mkdtemp(prefix=".partial-", dir=folder.parent))
            try:
                kaldi = Kaldi(partial, parts, self._workers)
                kaldi.link(**{name: stage.folder for name, stage in links.items()})
                make(kaldi, **options)
                if not folder.exists():  # another run may have made it meanwhile
                    partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
        return Stage(folder, parts or sorted(file.suffix[1:] for file in folder.glob("text.*")))


def training_data(
    kaldi: Kaldi, parts: list[list[list[Example]]], lexicon: dict[str, list[Pronunciation]]
) -> None:
    compile_transducer(kaldi, list(lexicon.values()))
    numbers = {word: str(number) for number, word in enumerate(lexicon, 1)}
    for part, speakers in enumerate(parts):
        keyed = write_speakers(kaldi, str(part), speakers)
        texts = [" ".join([key, *(numbers[w] for w in e.words)]) for key, e in keyed.items()]
        kaldi.write(f"text.{part}", texts)
        _write_cepstra(kaldi, str(part), [example.cepstra for example in keyed.values()])


def warped_features(kaldi: Kaldi, by_warp: list[list[Step]]) -> None:
    for number, steps in enumerate(by_warp):
        _write_cepstra(kaldi, numbered(number), steps)


def _write_cepstra(kaldi: Kaldi, part: str, steps: list[Step]) -> None:
    with (kaldi.folder / f"cepstra.{part}").open("wb") as archive:
        archive.writelines(pack(numbered(n), Evaluator()(step)) for n, step in enumerate(steps))


def _balanced(examples: list[Example]) -> list[list[list[Example]]]:
    """Parts of whole speakers, of about equal length. They do not depend on the workers."""
    speakers: dict[str, list[Example]] = defaultdict(list)
    for example in examples:
        speakers[example.speaker].append(example)
    parts: list[list[list[Example]]] = [[] for _ in range(min(_PARTS, len(speakers)))]
    seconds = [0.0] * len(parts)
    for own in sorted(speakers.values(), key=lambda own: -sum(e.seconds for e in own)):
        shortest = seconds.index(min(seconds))
        parts[shortest].append(own)
        seconds[shortest] += sum(example.seconds for example in own)
    return parts
