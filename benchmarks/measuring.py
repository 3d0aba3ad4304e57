"""Clocks, and speech and corpora of any size."""

import json
import os
import subprocess
import sys
import time
from functools import cache
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
import soxr
from beambench import audio
from beambench.corpora import librispeech
from beambench.experiment.configuration import configure
from beambench.experiment.systems import FrontEnd
from beambench.experiment.targets import Target
from beambench.simulation.scenes import padded
from material import PLUGINS, circle, in_room

STAND_IN = "--config-dir", PLUGINS, "recognizer=levels"
# A child's peak starts from its parent's, so a small process stands between.
LAUNCHER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def timed(call):
    """Processor seconds, and the result."""
    start = time.process_time()
    result = call()
    return time.process_time() - start, result


def fastest(*calls, repeats=7):
    """Each call's best time. They take turns, so that a slow spell of the machine hits all."""
    return np.min([[timed(call)[0] for call in calls] for _ in range(repeats)], axis=0)


def best_time(call):
    """One run if it is long, else the best of three more: the first may load or compile."""
    first = timed(call)[0]
    return first if first > 2 else fastest(call, repeats=3)[0]


def command(*words, cache_folder):
    """Wall seconds, and the peak memory of the largest process in MB."""
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-Sc", LAUNCHER, sys.executable, "-m", "beambench", *map(str, words)],
        env=os.environ | {"BEAMBENCH_CACHE": str(cache_folder), "CALLS": os.devnull},
        capture_output=True,
        check=True,
    )
    return time.perf_counter() - start, int(done.stdout.split()[-1]) / 1024


def recognizer(*keys):
    return Target(configure(list(keys)).settings.recognizer)()


def configured(name):
    """A system's settings, and its filter bank."""
    settings = configure([f"systems=[{name}]"]).settings
    return settings.system[name], FrontEnd(name, settings).bank


def cold_and_warm(*words):
    with TemporaryDirectory() as folder:
        (cold, _), (warm, _) = (command(*words, cache_folder=folder) for _ in range(2))
    return f"{cold:.1f} s, {warm:.1f} s"


def recorded(root, folder, count, seconds, channels, rate=16000):
    """The keys of a corpus of different utterances, a file each."""
    (folder := folder / f"{channels} channels").mkdir()
    dry = speech(root, seconds + 10, 8)
    heard, position = in_room(dry, 0, channels) if channels > 1 else (dry[None], None)
    samples = soxr.resample(heard.T, 16000, rate)
    with (folder / "manifest.jsonl").open("w") as file:
        for n, first in enumerate(np.linspace(rate, 9 * rate, count, dtype=int)):
            soundfile.write(folder / f"{n}.wav", samples[first : first + seconds * rate], rate)
            said = {"text": f"utterance {n} has a few words", "speaker": f"s{n % 10}"}
            record = {"id": f"u{n}", "audio": f"{n}.wav", "position": position} | said
            print(json.dumps(record), file=file)
    (folder / "array.yaml").write_text(f"microphones: {circle(max(channels, 2)).tolist()}")
    array = [f"array.path={folder / 'array.yaml'}"] if channels > 1 else []
    return "corpus=manifest", f"corpus.path={folder / 'manifest.jsonl'}", *array


@cache
def speech(root, seconds, speaker=0):
    """One speaker's utterances end to end, cut so that they last `seconds` with the padding."""
    utterances = librispeech.read(root)
    name = sorted({u.speaker for u in utterances})[speaker]
    joined = np.concatenate([audio.read(u.audio)[0] for u in utterances if u.speaker == name])
    return padded(np.resize(joined, round((seconds - 0.75) * 16000)))
