"""Fit the generalised Gaussian's shapes on a corpus's close-talk speech."""

import msgspec
import numpy as np
from msgspec.structs import asdict

from beambench.experiment import stages
from beambench.experiment.engine import Engine
from beambench.experiment.jobs import Job
from beambench.experiment.output import publishing
from beambench.experiment.plan import read_close_talk
from beambench.experiment.rooms import dry_speech
from beambench.experiment.settings import Experiment
from beambench.experiment.steps import stored, transient
from beambench.manifest import Utterance
from beambench.shapes import fit_shapes, histograms, log_likelihoods
from beambench.subband.filterbank import FilterBank
from beambench.terminal import note
from beambench.text_files import write_text

_FILE = "shapes.json"


def main(experiment: Experiment) -> None:
    settings = experiment.settings
    utterances = read_close_talk(settings)
    bank = asdict(settings.filterbank)
    frequencies, bank_step = FilterBank(**bank).frequencies, transient(FilterBank, **bank)

    def job(utterance: Utterance) -> Job:
        subbands = transient(stages.analyse, bank=bank_step, samples=dry_speech(utterance))
        counts = stored(histograms, subbands=subbands)
        return Job(f"utterance {utterance.id}", {"shapes": {"counts": counts}})

    with publishing(settings.out, _FILE, "shapes.yaml") as out, Engine(settings) as engine:
        results = engine.run("Counting", map(job, utterances), len(utterances))
        counts = sum(result["shapes"]["counts"].astype(np.int64) for result in results)
        shapes = fit_shapes(frequencies, np.asarray(counts))
        write_text(out / _FILE, msgspec.json.encode(shapes).decode() + "\n")
        write_text(out / "shapes.yaml", experiment.record)
    for density, value in log_likelihoods(np.asarray(counts)).items():
        print(f"Mean log-likelihood of a subband sample, {density + ':':<10}{value:7.3f}")
    note(f"Written. To use them, add negentropy.shapes={settings.out / _FILE}")
