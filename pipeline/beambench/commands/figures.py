"""Draw the papers' figures from a corpus's close-talk speech."""

from itertools import chain

import numpy as np
import pandas as pd
from omegaconf import OmegaConf

from beambench.arrays import SAMPLE_RATE, Real
from beambench.experiment.engine import Engine
from beambench.experiment.jobs import Job
from beambench.experiment.output import publishing
from beambench.experiment.overrides import shipped
from beambench.experiment.plan import read_close_talk
from beambench.experiment.rooms import dry_speech
from beambench.experiment.settings import Experiment
from beambench.experiment.steps import Evaluator, stored, transient
from beambench.figures import densities, statistics, wall
from beambench.manifest import Utterance
from beambench.report.spreadsheet import append_csv
from beambench.simulation import mixture, shoebox
from beambench.terminal import note

_FOLDER = "figures"
_WALL_SECONDS = 20


def main(experiment: Experiment) -> None:
    settings = experiment.settings
    utterances = read_close_talk(settings)
    room = OmegaConf.load(shipped("conf") / "room" / "paper.yaml")
    place = {"size": [*room.size], "centre": [*room.centre], "source": [*room.seats[0]]}
    response = stored(shoebox.response, **place, t60=room.t60, microphones=np.zeros((1, 3)))

    def job(utterance: Utterance) -> Job:
        heard = transient(mixture.reverberate, speech=dry_speech(utterance), response=response)
        counts = stored(statistics.conditions, speech=dry_speech(utterance), reverberant=heard)
        return Job(f"utterance {utterance.id}", {"figures": {"counts": counts}})

    with publishing(settings.out, _FOLDER) as out, Engine(settings) as engine:
        counts: dict[str, np.ndarray] = {}
        for result in engine.run("Counting", map(job, utterances), len(utterances)):
            for name, own in result["figures"]["counts"].items():
                counts[name] = counts.get(name, 0) + own.astype(np.int64)
        speeches = _joined(utterances), _joined(utterances[::-1])
        numbers = []
        (out / _FOLDER).mkdir()
        for drawing in chain(
            densities.drawings(), statistics.drawings(counts), wall.drawings(*speeches)
        ):
            drawing.figure.savefig(out / _FOLDER / f"{drawing.name}.png", dpi=130)
            drawing.figure.savefig(
                out / _FOLDER / f"{drawing.name}.pdf", metadata={"CreationDate": None}
            )
            numbers += [(drawing.name, *number) for number in drawing.numbers]
        append_csv(
            out / _FOLDER / "numbers.csv",
            pd.DataFrame(numbers, columns=["figure", "what", "value"]),
        )
    note(f"Written to {settings.out / _FOLDER}")


def _joined(utterances: list[Utterance]) -> Real:
    speech: Real = np.zeros(0, np.float32)
    for utterance in utterances:
        if (
            len(speech := np.r_[speech, Evaluator()(dry_speech(utterance))])
            >= _WALL_SECONDS * SAMPLE_RATE
        ):
            break
    return speech[: _WALL_SECONDS * SAMPLE_RATE]
