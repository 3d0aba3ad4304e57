"""Looking into an experiment from Python."""

from pathlib import Path

import numpy as np
import pandas as pd

from beambench.errors import InputError, unknown
from beambench.experiment.chain import Chain
from beambench.experiment.configuration import configure
from beambench.experiment.plan import read_corpus
from beambench.experiment.steps import Evaluator
from beambench.subband.patterns import beam_pattern
from beambench.subband.steering import bearing


def pattern_of(
    system: str, utterance: str, *keys: str, config_dir: Path | None = None
) -> pd.DataFrame:
    """A system's gain in dB by frequency and azimuth, at the speaker's elevation and distance.

    `keys` are words of the command line, such as "corpus=kaldi".
    """
    settings = configure([*keys, f"systems=[{system}]"], config_dir=config_dir).settings
    chain, evaluate = Chain(settings, read_corpus(settings)), Evaluator()
    if utterance not in chain.utterances:
        raise unknown("utterance", utterance, list(chain.utterances)[:10])
    chain.check([system])
    shared, front_end = chain.shared(chain.utterances[utterance]), chain.front_ends[system]
    if not (solution := front_end.signal(utterance, shared).solution):
        raise InputError(f"{system} has no weights, and so no beam pattern")
    place, microphones = evaluate([shared["location"], shared["microphones"]])
    distance = float(np.linalg.norm(place["position"])) if "position" in place else None
    _, elevation = bearing(place)
    frequencies, azimuths = front_end.bank.frequencies, np.arange(-180.0, 180)
    weights = evaluate(solution)["weights"]
    gains = beam_pattern(weights, frequencies, microphones, azimuths, distance, elevation)
    return pd.DataFrame(
        gains, pd.Index(frequencies, name="hertz"), pd.Index(azimuths, name="azimuth")
    )
