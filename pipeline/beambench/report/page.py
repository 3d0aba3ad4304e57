"""`report.html`: one file that works offline. Its size is bounded, and slow parts are cached."""

import platform
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator
from importlib.metadata import version
from math import isnan
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from beambench.experiment.scorer import Scored
from beambench.experiment.settings import Experiment
from beambench.experiment.steps import Evaluator, Step, stored
from beambench.report import media
from beambench.report.grid import Grid
from beambench.scoring.alignment import align, confusions

_MOST_LINES, _MOST_SPEAKERS, _MOST_CONFUSIONS = 500, 50, 20
_MOST_COMPARED = 12  # systems in a plot, by speaker, and in an example
_MOST_EXAMPLES, _MOST_WORDS_HEARD, _MOST_WORDS_SHOWN = 4, 600, 200
_LIBRARIES = "beambench", "numpy", "scipy", "numba", "onnxruntime", "jiwer", "whisper-normalizer"


def page(
    experiment: Experiment,
    grid: Grid,
    rows: list[Scored],
    audio_of: Callable[[int, str], Step | None],
) -> str:
    """`rows` has each line's last pass. `audio_of` takes a line's index and an utterance's id."""
    compared = rows[:_MOST_COMPARED]
    texts = [
        (row.references[n], row.hypotheses.get(n, "")) for row in compared for n in row.references
    ]
    cached = {
        "plots": dict(_plots(grid)),
        "confusions": stored(
            confusions, texts=texts, normaliser=rows[0].normaliser, most=_MOST_CONFUSIONS
        ),
        "examples": [_example(name, compared, audio_of) for name in _most_disputed(compared)],
    }
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(Path(__file__).with_suffix(".html").read_text("utf-8")).render(
        **Evaluator()(cached),
        grid=grid,
        lines=list(zip(grid.lines, _bars(grid), strict=True))[:_MOST_LINES],
        names=[row.counted.name for row in compared],
        speakers=_by_speaker(compared),
        most_words=_MOST_WORDS_SHOWN,
        command=shlex.join(["beambench", "run", *experiment.words]),
        configuration=experiment.record.partition("\n---\n")[0],
        versions={"Python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
    )


def _bars(grid: Grid) -> list[list[float] | None]:
    """Each line's interval and WER, in percent of the widest."""
    spans = np.array([[last[key] for key in ("wer_low", "wer", "wer_high")] for last in grid.lasts])
    scaled = 100 * spans / (np.nan_to_num(spans).max() or 1)
    return [None if np.isnan(span).any() else span.round(1).tolist() for span in scaled]


def _plots(grid: Grid) -> Iterator[tuple[str, Step]]:
    keys = grid.header[1 : grid.labels]
    for key in keys:
        curves: media.Curves = defaultdict(list)
        unswept = {}
        for last in grid.lasts:
            name = " ".join(
                [last["system"], *(f"{k}={last[k]}" for k in keys if k != key and last[k])]
            )
            if last[key]:
                low, high = (
                    last["wer" if isnan(last[end]) else end] for end in ("wer_low", "wer_high")
                )
                curves[name].append((last[key], last["wer"], low, high))
            else:
                unswept[name] = last["wer"]
        shown = dict(list(curves.items())[:_MOST_COMPARED])
        levels = dict(list(unswept.items())[: _MOST_COMPARED - len(shown)])
        yield key, stored(media.sweep_plot, key=key, curves=shown, unswept=levels)


def _by_speaker(rows: list[Scored]) -> dict[str, list[str]]:
    tables = [row.counted.by_speaker().set_index("speaker")["wer"] for row in rows]
    names = [name for name in tables[0].index if name][:_MOST_SPEAKERS]
    return {
        n: [f"{table.get(n, np.nan):.1f}".replace("nan", "") for table in tables] for n in names
    }


def _most_disputed(rows: list[Scored]) -> list[str]:
    """The utterances on which the errors vary most, as many as can be encoded in a moment."""
    errors: dict[str, list[int]] = defaultdict(list)
    for row in rows:
        for name, count in zip(row.counted.speakers, row.counted.errors.tolist(), strict=True):
            errors[name].append(count)
    shared = [name for name, counts in errors.items() if len(counts) == len(rows)]
    spreads = [float(np.std(errors[name])) for name in shared]
    ranked = sorted(zip(spreads, (errors[n][0] for n in shared), shared, strict=True), reverse=True)
    chosen: list[str] = []
    words = 0
    for *_, name in ranked[:_MOST_EXAMPLES]:
        words += len(rows) * max(15, len(rows[0].references[name].split()))
        if not chosen or words <= _MOST_WORDS_HEARD:
            chosen.append(name)
    return chosen


def _example(
    name: str, rows: list[Scored], audio_of: Callable[[int, str], Step | None]
) -> dict[str, Any]:
    systems = []
    for index, row in enumerate(rows):
        texts = {"reference": row.references[name], "hypothesis": row.hypotheses.get(name, "")}
        audio = audio_of(index, name)
        systems.append(
            {
                "name": row.counted.name,
                "pairs": stored(align, **texts, normaliser=row.normaliser),
                "clip": audio and stored(media.clip, samples=audio),
            }
        )
    return {"id": name, "reference": rows[0].references[name], "systems": systems}
