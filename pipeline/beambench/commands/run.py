"""The whole chain: from a corpus to the table."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from beambench.errors import InputError
from beambench.experiment import naming
from beambench.experiment.engine import Engine
from beambench.experiment.output import publishing
from beambench.experiment.plan import Plan, Row, check_transcripts
from beambench.experiment.recognition import Passes, recognise
from beambench.experiment.scorer import ENTRIES, REPORT, Label, Scored, score, write_tables
from beambench.experiment.settings import Experiment
from beambench.experiment.steps import Step, stored
from beambench.experiment.systems import Signal
from beambench.report import diagnostics, page, transcripts
from beambench.report.console import show
from beambench.report.paper import paper_figures
from beambench.scoring import measures
from beambench.scoring.table import choose_baseline
from beambench.terminal import note
from beambench.text_files import write_text

_RECORD = "config.yaml"
_ENTRIES = (
    *ENTRIES,
    _RECORD,
    transcripts.FOLDER,
    *transcripts.REFERENCES,
    diagnostics.FOLDER,
)


def main(experiment: Experiment) -> None:
    settings = experiment.settings
    plan = Plan(experiment, lambda point: [point.recognizer, point.scoring.normalize])
    baseline = choose_baseline([row.system for row in plan.rows], settings.scoring.baseline)
    utterances = [u for row in plan.rows for u in row.chain.utterances.values()]
    transcribed = check_transcripts(utterances)

    with publishing(settings.out, *_ENTRIES) as out, Engine(settings) as engine:
        measured = _measured(plan, engine) if settings.scoring.measures else {}
        heard = {row: naming.matched(row, own) for row, own in recognise(plan, engine).items()}
        write_text(out / _RECORD, experiment.record)
        transcripts.write_references(out, utterances)
        for row, passes in heard.items():
            transcripts.write_hypotheses(out, row.name, passes)
        if settings.diagnostics:
            diagnostics.write_diagnostics(plan, engine, out)
        if not transcribed:
            note(f"No transcripts, so no table: see {settings.out / transcripts.FOLDER}")
            return

        scored = {row: _scored(out, row, heard[row]) for row in plan.rows}
        counted = [
            s.counted._replace(measures=measured.get(r, {})) for r in scored for s in scored[r]
        ]
        papers = [paper_figures(row) for row in plan.rows]
        remarks = [naming.REMARK] if plan.has_unnamed else []
        grid = write_tables(out, counted, baseline, experiment.title, papers, remarks)
        lasts = [passes[-1] for passes in scored.values()]
        html = page.page(experiment, grid, lasts, lambda n, name: _audio(plan.rows[n], name))
        write_text(out / REPORT, html)
    show(grid)
    note(f"Written to {settings.out}; open {REPORT} there")


def _scored(out: Path, row: Row, passes: Passes) -> list[Scored]:
    references = {name: utterance.text or "" for name, utterance in row.chain.utterances.items()}
    speakers = {name: utterance.speaker for name, utterance in row.chain.utterances.items()}
    scored = []
    for number, hypotheses in enumerate(passes, 1):
        label = Label(
            row.system, number, row.swept, transcripts.stem(row.name, number, len(passes))
        )
        scored.append(
            score(
                out, label, references, speakers, hypotheses, row.chain.settings.scoring.normalize
            )
        )
    return scored


def _audio(row: Row, name: str) -> Step | None:
    utterance = row.chain.utterances[name]
    unsure = row.is_unnamed(utterance)
    return None if unsure else row.chain.signals(utterance, [row.system])[row.system].audio


def _measured(plan: Plan, engine: Engine) -> dict[Row, dict[str, float]]:
    """Each row's mean STOI and SDR."""
    if plan.has_unnamed or any(row.chain.without_close_talk for row in plan.rows):
        raise InputError("scoring.measures needs each speaker's name and close-talk audio")

    def goals(row: Row, signal: Signal) -> dict[str, Step]:
        pair = {"reference": signal.close_talk, "estimate": signal.uncut or signal.audio}
        return {"values": stored(measures.measure, **pair)}

    values = defaultdict(list)
    for row, _, result in plan.run(engine, "Measuring", goals):
        values[row].append(result["values"])
    return {
        row: dict(zip(measures.NAMES, pd.DataFrame(own).mean(), strict=True))
        for row, own in values.items()
    }
