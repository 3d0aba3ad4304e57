"""Scores hypotheses through the cache, and writes the tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from beambench.experiment.steps import Evaluator, stored
from beambench.report import markup, trn
from beambench.report.grid import Grid, grid_of
from beambench.report.spreadsheet import append_csv
from beambench.scoring.counts import count_errors
from beambench.scoring.normalisers import Normaliser
from beambench.scoring.table import Counted, tabulate
from beambench.text_files import write_text

BY_UTTERANCE = "errors_by_utterance.csv"
TABLES = "wer.csv", "wer.md", "wer.tex", "errors_by_speaker.csv", BY_UTTERANCE
REPORT = "report.html"  # it repeats the table, and so must not outlast it
ENTRIES = *TABLES, REPORT, trn.FOLDER


class Label(NamedTuple):
    system: str
    number: int  # of the pass
    swept: Mapping[str, str]
    stem: str  # of its files


class Scored(NamedTuple):
    counted: Counted
    references: Mapping[str, str]
    hypotheses: Mapping[str, str]
    normaliser: Normaliser


def score(
    out: Path,
    label: Label,
    references: Mapping[str, str],
    speakers: Mapping[str, str | None],
    hypotheses: Mapping[str, str],
    normaliser: Normaliser,
) -> Scored:
    """Count one system's errors, and write its `trn` files."""
    evaluate, names = Evaluator(), sorted(references)
    by_utterance = {name: speakers.get(name) or None for name in names}
    for side, texts in ("ref", references), ("hyp", hypotheses):
        text = stored(trn.trn_text, texts=texts, speakers=by_utterance, normaliser=normaliser)
        write_text(out / trn.FOLDER / f"{label.stem}.{side}.trn", evaluate(text))
    counts = stored(
        count_errors,
        references=[references[name] for name in names],
        hypotheses=[hypotheses.get(name, "") for name in names],
        normaliser=normaliser,
    )
    missing = frozenset(references.keys() - hypotheses.keys())
    counted = Counted(*label[:3], by_utterance, evaluate(counts), missing, {})
    return Scored(counted, references, hypotheses, normaliser)


def write_tables(
    out: Path,
    rows: list[Counted],
    baseline: str,
    source: str,
    papers: Sequence[Sequence[float] | None] = (),
    remarks: Sequence[str] = (),
) -> Grid:
    table = tabulate(rows, baseline)
    grid = grid_of(table, source, papers)
    grid.remarks.extend(remarks)
    summary, as_markdown, as_latex, by_speaker, by_utterance = (out / name for name in TABLES)
    append_csv(summary, table)
    write_text(as_markdown, markup.markdown(grid))
    write_text(as_latex, markup.latex(grid))
    append_csv(by_speaker, pd.concat(row.by_speaker() for row in rows))
    append_csv(by_utterance, pd.concat(row.by_utterance() for row in rows))
    return grid
