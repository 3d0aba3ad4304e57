"""Speech and rooms that tests and benchmarks share."""

import gzip
from collections import Counter
from functools import cache
from math import log10
from pathlib import Path

import numpy as np
import yaml
from beambench import audio
from beambench.corpora import demo
from beambench.scoring.normalisers import normalise
from beambench.simulation import mixture, scenes, shoebox
from beambench.subband.filterbank import FilterBank
from beambench.subband.steering import near_field

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "data"
PLUGINS = ROOT / "tests" / "plugins"
ROOM = yaml.safe_load((ROOT / "conf/room/paper.yaml").read_text())
BANK = FilterBank()


def circle(channels=8):
    angles = 2 * np.pi * np.arange(channels) / channels
    return 0.1 * np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)


@cache
def demo_speech(number):
    return scenes.padded(audio.read(demo.read()[number].audio)[0])


@cache
def response(seat=0, channels=8):
    source = ROOM["seats"][seat]
    return shoebox.response(ROOM["size"], ROOM["t60"], ROOM["centre"], circle(channels), source)


def in_room(speech, seat=0, channels=8, snr_db=10, seed=""):
    """The recording, and the speaker's position."""
    reverberant = mixture.reverberate(speech, response(seat, channels))
    heard = mixture.mix(speech, reverberant, None, circle(channels), snr_db, 0.5, seed)
    return heard, np.subtract(ROOM["seats"][seat], ROOM["centre"]).tolist()


@cache
def scene(number=0, snr_db=10):
    return in_room(demo_speech(number), snr_db=snr_db, seed=str(number))


@cache
def subbands_and_steering(number=0, snr_db=10):
    recording, position = scene(number, snr_db)
    return BANK.analyse(recording), near_field(BANK.frequencies, circle(), position)


def complex_noise(random, *shape):
    return (random.standard_normal(shape) + 1j * random.standard_normal(shape)) / np.sqrt(2)


def decibels(signal, reference):
    return 10 * np.log10(np.sum(np.abs(signal) ** 2) / np.sum(np.abs(reference) ** 2))


def unigrams(path, utterances):
    """An ARPA file of their words, and one that no lexicon has."""
    words = Counter(w for u in utterances for w in [*normalise(u.text, "basic").split(), "</s>"])
    words["qzxv"] = 1
    lines = [f"{log10(count / words.total()):.4f} {word}" for word, count in words.items()]
    head = ["\\data\\", f"ngram 1={len(lines) + 1}", "", "\\1-grams:", "-99 <s>"]
    text = "\n".join([*head, *lines, "", "\\end\\", ""]).encode()
    path.write_bytes(gzip.compress(text) if path.suffix == ".gz" else text)
    return path
