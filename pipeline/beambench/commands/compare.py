"""Join finished runs in one table."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from beambench.errors import InputError, concerning
from beambench.experiment.output import publishing
from beambench.experiment.scorer import BY_UTTERANCE, ENTRIES, write_tables
from beambench.experiment.settings import Experiment
from beambench.report import trn
from beambench.report.console import show
from beambench.scoring.counts import COLUMNS
from beambench.scoring.table import Counted, choose_baseline, swept_keys


def main(experiment: Experiment) -> None:
    settings = experiment.settings
    runs = list(dict.fromkeys(settings.runs))
    if len(runs) < 2:
        raise InputError("compare needs the folders of two or more runs")
    if settings.out in runs:
        raise InputError(f"{settings.out} is one of the runs: choose another out")
    _check_references(runs)
    found = [(run, row) for run in runs for row in _rows(run)]
    repeated = Counter((row.name, row.number) for _, row in found)
    names = _distinct_names(runs)
    rows = [
        row._replace(swept={**row.swept, "run": names[run]})
        if repeated[row.name, row.number] > 1
        else row
        for run, row in found
    ]
    baseline = choose_baseline([row.system for row in rows], settings.scoring.baseline)
    with publishing(settings.out, *ENTRIES) as out:
        grid = write_tables(out, rows, baseline, ", ".join(names.values()))
    show(grid)


def _check_references(runs: list[Path]) -> None:
    """As they were scored, so that another normaliser counts as other references."""
    seen: dict[str, str] = {}
    for run in runs:
        if not (files := sorted((run / trn.FOLDER).glob("*.ref.trn"))):
            raise InputError(f"{run}: not the output of run or score")
        for file in files:
            own = trn.references_in(file.read_text("utf-8"))
            seen = seen or own
            if strays := own.keys() ^ seen.keys():
                raise InputError(
                    f"{runs[0]} and {run} have different utterances, such as {min(strays)}"
                )
            if others := [name for name in own if own[name] != seen[name]]:
                raise InputError(
                    f"{runs[0]} and {run} differ in references or normaliser, as in {others[0]}"
                )


def _rows(run: Path) -> Iterator[Counted]:
    with concerning(run / BY_UTTERANCE):
        table = pd.read_csv(run / BY_UTTERANCE, dtype=str, keep_default_na=False)
        keys = swept_keys(table)
        for (system, number, *values), part in table.groupby(["system", "pass", *keys], sort=False):
            swept = {key: str(value) for key, value in zip(keys, values, strict=True) if value}
            speakers = {n: s or None for n, s in zip(part["id"], part["speaker"], strict=True)}
            counts = part[list(COLUMNS)].to_numpy(int)
            missing = frozenset(part["id"][part["missing"] == "1"])
            yield Counted(str(system), int(str(number)), swept, speakers, counts, missing, {})


def _distinct_names(runs: list[Path]) -> dict[Path, str]:
    short = {run: run.name for run in runs}
    return short if len(set(short.values())) == len(runs) else {run: str(run) for run in runs}
