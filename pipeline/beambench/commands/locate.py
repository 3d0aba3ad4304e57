"""Find each utterance's speaker with the tracker."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace

from beambench import manifest
from beambench.commands import simulate
from beambench.experiment.chain import Chain
from beambench.experiment.engine import Engine
from beambench.experiment.jobs import Job
from beambench.experiment.output import publishing
from beambench.experiment.plan import read_corpus
from beambench.experiment.rooms import location_of
from beambench.experiment.settings import Experiment
from beambench.experiment.simulated_rooms import Simulated
from beambench.manifest import Utterance
from beambench.positions.two_speakers import in_order_of
from beambench.report.spreadsheet import append_csv
from beambench.subband.steering import bearing
from beambench.terminal import note
from beambench.text_files import write_text

_TABLE = "positions.csv"


def main(experiment: Experiment) -> None:
    settings = replace(
        experiment.settings, positions=replace(experiment.settings.positions, tracker=True)
    )
    chain = Chain(settings, read_corpus(settings))
    chain.check([], steered=True)
    simulated = isinstance(chain.room, Simulated)
    entries = _TABLE, "locate.yaml", *(simulate.ENTRIES if simulated else ["manifest.jsonl"])
    with publishing(settings.out, *entries) as out, Engine(settings) as engine:
        given = (
            simulate.write_scenes(chain, engine, out) if simulated else [*chain.utterances.values()]
        )
        found = list(_tracked(chain, engine, given))
        manifest.write(out / "manifest.jsonl", found, final=settings.out)
        append_csv(out / _TABLE, pd.DataFrame(map(_line, found)))
        write_text(out / "locate.yaml", experiment.record)
    before = {utterance.id: utterance for utterance in given}
    gaps = [
        abs((_direction(new)[0] - _direction(old)[0] + 180) % 360 - 180)
        for new in found
        if (old := before.get(new.id)) and location_of(old)
    ]
    if gaps:
        median, most = np.median(gaps), max(gaps)
        note(f"From the given azimuths: {median:.1f}° in the median, {most:.1f}° at most")
    note(f"Written to {settings.out / _TABLE}")


def _tracked(chain: Chain, engine: Engine, given: list[Utterance]) -> Iterator[Utterance]:
    """Two speakers are named by their given places, and without those are numbered."""
    lines: dict[str, list[Utterance]] = defaultdict(list)
    for utterance in given:
        lines[utterance.recording or utterance.id].append(utterance)

    def job(company: list[Utterance]) -> Job:
        steps = chain.shared(chain.utterances[company[0].id])["locations"]
        return Job(
            f"utterance {company[0].id}", {"tracker": {str(n): s for n, s in enumerate(steps)}}
        )

    results = engine.run("Locating", map(job, lines.values()), len(lines))
    for company, result in zip(lines.values(), results, strict=True):
        places = list(result["tracker"].values())
        if len(places) > 1:
            known = [place for utterance in company if (place := location_of(utterance))]
            places = in_order_of(places, known) if known else places
            company = company if known else [_unnamed(u, n) for n, u in enumerate(company, 1)]
        for utterance, place in zip(company, places, strict=True):
            yield replace(utterance, **dict.fromkeys(["position", "direction", "track"]) | place)


def _unnamed(utterance: Utterance, number: int) -> Utterance:
    unknown: dict[str, Any] = dict.fromkeys(["text", "speaker", "close_talk", "active"])
    return replace(utterance, id=f"{utterance.recording}#{number}", **unknown)


def _direction(utterance: Utterance) -> Sequence[float]:
    return bearing(location_of(utterance) or {})


def _line(utterance: Utterance) -> dict[str, object]:
    azimuth, elevation = _direction(utterance)
    point = dict(zip("xyz", utterance.position or [np.nan] * 3, strict=True))
    return {"id": utterance.id, "azimuth_deg": azimuth, "elevation_deg": elevation, **point}
