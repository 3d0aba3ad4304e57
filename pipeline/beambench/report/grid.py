"""The table as text cells, for every format: a line for each system, and a column for each pass."""

from collections.abc import Sequence
from math import isnan
from typing import Any, NamedTuple

import pandas as pd

from beambench.scoring.table import ORACLE, swept_keys

_MEASURES = {"stoi": ("STOI", 3), "sdr_db": ("SDR dB", 1)}


class Grid(NamedTuple):
    title: str
    header: list[str]
    labels: int  # how many columns name a line; the rest are numbers
    lines: list[list[str]]
    lasts: list[dict[Any, Any]]  # each line's last pass, as in `wer.csv`
    remarks: list[str]


def grid_of(
    table: pd.DataFrame, source: str, papers: Sequence[Sequence[float] | None] = ()
) -> Grid:
    """`papers` has the paper's figures for each line."""
    keys = ["system", *swept_keys(table)]
    groups = [part.to_dict("records") for _, part in table.groupby(keys, sort=False)]
    passes = sorted(set(table["pass"]))
    measures = {name: form for name, form in _MEASURES.items() if name in table}
    header = ["System", *keys[1:]]
    header += ["WER %"] if len(passes) == 1 else [f"Pass {number}" for number in passes]
    header += ["95% interval", "p", *(title for title, _ in measures.values())]
    header += ["Paper's WER %"] if any(papers) else []
    lines = []
    for index, group in enumerate(groups):
        rates, last = {row["pass"]: row["wer"] for row in group}, group[-1]
        cells = [last[key] for key in keys] + [_number(rates.get(number)) for number in passes]
        cells += [_interval(last["wer_low"], last["wer_high"]), _p_value(last["p_value"])]
        cells += [_number(last[name], digits) for name, (_, digits) in measures.items()]
        if any(papers):
            cells.append(" ".join(f"{figure:4.1f}" for figure in papers[index] or []))
        lines.append(cells)
    title = (
        f"{source}: {_count(table['utterances'], 'utterance')}, {_count(table['words'], 'word')}"
    )
    remarks = _remarks(table, len(passes) > 1, any(papers))
    return Grid(title, header, len(keys), lines, [group[-1] for group in groups], remarks)


def _remarks(table: pd.DataFrame, several_passes: bool, with_paper: bool) -> list[str]:
    scope = "The last pass's intervals" if several_passes else "Intervals"
    remarks = [f"{scope} are over {' or '.join(sorted(set(table['resampled'])))}."]
    if baselines := set(table["baseline"]) - {""}:
        name = baselines.pop()
        first = " (for its own lines, its first)" if any(_against_itself(table)) else ""
        remarks.append(f"p: paired test against {name}{first}, with Holm's correction.")
    if oracles := [name for name in table["system"].unique() if ORACLE in name]:
        remarks.append(f"{', '.join(oracles)}: an oracle, which sees the close-talk signal.")
    if with_paper:
        remarks.append("The paper's figures are its passes 1 to 4 on MC-WSJ-AV; they are not ours.")
    for system, missing in table.groupby("system", sort=False)["missing"].max().items():
        if missing:
            remarks.append(f"{system}: {missing} hypotheses are missing, and count as deleted.")
    return remarks


def _against_itself(table: pd.DataFrame) -> pd.Series[bool]:
    return table["baseline"] == table["system"]


def _number(value: float | None, digits: int = 1) -> str:
    return "" if value is None or isnan(value) else f"{value:.{digits}f}"


def _interval(low: float, high: float) -> str:
    return "" if isnan(low) else f"{low:.1f} – {high:4.1f}"


def _p_value(value: float) -> str:
    return "" if isnan(value) else "<0.001" if value < 0.001 else f"{value:.3f}"


def _count(column: pd.Series[Any], noun: str) -> str:
    low, high = column.min(), column.max()
    number = f"{low:,}" if low == high else f"{low:,} to {high:,}"
    return f"{number} {noun}{'' if number == '1' else 's'}"
