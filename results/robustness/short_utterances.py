"""`python short_utterances.py SPEECH MANIFEST`: the first 2 s or so of LibriSpeech's utterances.

Each is cut at its quietest moment near 2 s. The texts are model-labelled: a cut is kept if
Moonshine hears in the clean speech exactly the first words of the transcript.
"""

import sys
from pathlib import Path

import numpy as np
from beambench import audio, manifest
from beambench.corpora import librispeech
from beambench.experiment.configuration import configure
from beambench.experiment.targets import Target
from beambench.scoring.normalisers import normalise
from msgspec.structs import replace

speech, path = (Path(name).absolute() for name in sys.argv[1:])
recognizer, kept = Target(configure([]).settings.recognizer)(), []
for utterance in librispeech.read(speech):
    (samples,) = audio.read(utterance.audio)
    steps = samples[28000:36000].reshape(-1, 800)
    cut = 28400 + 800 * int(np.var(steps, axis=1).argmin())
    heard = normalise(recognizer.transcribe(samples[:cut]), "basic")
    if normalise(utterance.text, "basic").startswith(f"{heard} "):
        kept.append(replace(utterance, text=heard, end=cut / 16000))
manifest.write(path, kept)
