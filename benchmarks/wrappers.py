"""Each stage that wraps a library, against calling the library directly."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import jiwer
import numpy as np
import pyroomacoustics as pra
import pystoi
import soundfile
import soxr
from beambench import audio
from beambench.beamformers.auxiva import auxiva
from beambench.corpora import librispeech
from beambench.experiment.stages import both_steerings
from beambench.scoring.counts import count_errors
from beambench.scoring.measures import measure
from beambench.subband.steering import far_field
from fast_bss_eval.numpy import sdr
from material import BANK, circle, in_room

from benchmarks import plain_script
from benchmarks.measuring import fastest, recognizer, speech


def pairs(root, folder):
    dry = speech(root, 10)
    samples = in_room(dry)[0]
    for name, rate in ("16 kHz.wav", 16000), ("48 kHz.wav", 48000), ("16 kHz.flac", 16000):
        soundfile.write(path := Path(folder, name), soxr.resample(samples.T, 16000, rate), rate)
        yield f"Reading {name}", partial(audio.read, [path]), partial(read, path)

    said = [utterance.text for utterance in librispeech.read(root)]
    heard = [text.replace(" THE ", " A ").replace(" OF ", " ") for text in said]
    direct = partial(jiwer.process_words, said, heard)
    yield "Counting errors, by jiwer", partial(count_errors, said, heard, "none"), direct
    clean, noisy = dry.astype(float), samples[0].astype(float)
    yield (
        "STOI and SDR",
        partial(measure, dry, samples[0]),
        lambda: (pystoi.stoi(clean, noisy, 16000), sdr(clean[None], noisy[None])),
    )

    subbands = BANK.analyse(samples)
    steering = both_steerings([far_field(BANK.frequencies, circle(), [a, 0]) for a in (-120, 60)])
    frames = subbands.transpose(2, 0, 1).astype(complex)
    yield (
        "AuxIVA",
        partial(auxiva, subbands, steering),
        lambda: pra.bss.auxiva(frames, 2, 10, model="gauss"),
    )

    moonshine = recognizer()
    direct = partial(plain_script.recognise, moonshine.fetch(), dry)
    yield "Moonshine", partial(moonshine.transcribe, dry), direct
    for name, decode in ("whisper", whisper), ("wav2vec2", wav2vec2):
        ours = recognizer(f"recognizer={name}")
        yield name, partial(ours.transcribe, dry), partial(decode, *ours.fetch(), dry)


def read(path):
    samples, rate = soundfile.read(path, dtype="float32")
    return np.ascontiguousarray(
        (samples if rate == 16000 else soxr.resample(samples, rate, 16000)).T
    )


def whisper(processor, model, samples):
    inputs = processor(audio=samples, sampling_rate=16000, return_tensors="pt")
    return processor.batch_decode(model.generate(**inputs, language="en"))


def wav2vec2(processor, model, samples):
    inputs = processor(audio=samples, sampling_rate=16000, return_tensors="pt")
    return processor.batch_decode(model(**inputs).logits.argmax(-1))


def rows(root):
    with TemporaryDirectory() as folder:
        for title, *calls in pairs(root, folder):
            repeats = 2 if max(fastest(*calls, repeats=1)) > 1 else 15
            ours, direct = fastest(*calls, repeats=repeats)
            yield {
                "Stage": title,
                "Ours, ms": f"{1000 * ours:,.1f}",
                "Over the direct call": f"{ours / direct - 1:+.0%}",
            }
