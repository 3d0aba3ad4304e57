import json
import os
import shutil
from collections import Counter
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import hypothesis
import pytest
import soundfile
from beambench import cli
from beambench.errors import InputError
from beambench.experiment.configuration import configure
from beambench.experiment.targets import Target
from beambench.kaldi.installation import locate
from material import PLUGINS, SHARED, demo_speech, scene

hypothesis.settings.register_profile("quick", derandomize=True, deadline=None, max_examples=25)
hypothesis.settings.load_profile("quick")


def missing(reason):
    """CI has everything, so a skip there would hide a fault."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("BEAMBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("CALLS", str(tmp_path / "calls"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        missing(f"needs the speech and responses in {SHARED}")
    return SHARED


@pytest.fixture(scope="session")
def moonshine():
    recognizer = Target(configure([]).settings.recognizer)()
    try:
        recognizer.fetch()
    except InputError as error:
        missing(str(error))
    return recognizer


@pytest.fixture(scope="session")
def kaldi():
    try:
        locate("gmm-est")
    except InputError as error:
        missing(str(error))


@pytest.fixture(scope="session")
def sctk():
    if not shutil.which("sctk"):
        missing("needs NIST's sctk")


@pytest.fixture
def scheduler():
    """The address of a Dask scheduler that beambench did not start."""
    from distributed import LocalCluster

    private = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, **private) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def peer():
    """Imports a library of the group `peers`."""

    def load(name):
        if not find_spec(name.partition(".")[0]):
            missing(f"needs {name}: uv sync --group peers")
        return import_module(name)

    return load


class Outcome(NamedTuple):
    status: int
    out: str
    err: str
    calls: Counter


@pytest.fixture
def beambench(capsys, tmp_path):
    """The command line, in this process, with the stand-in recognizer unless one is named."""

    def call(command, *words, fails=False):
        words = [str(word) for word in words]
        if "--config-dir" not in words:
            words += ["--config-dir", str(PLUGINS)]
            if not any(word.startswith("recognizer=") for word in words):
                words.insert(0, "recognizer=levels")
        log = tmp_path / "calls"
        log.write_text("")
        status = cli.main([command, "jobs=1", *words])
        outcome = Outcome(status, *capsys.readouterr(), Counter(log.read_text().split()))
        assert bool(status) == fails, outcome.err
        return outcome

    return call


@pytest.fixture
def refusal(beambench):
    """The one line with which a command fails."""

    def call(*words):
        err = beambench(*words, fails=True).err
        (line,) = [line for line in err.splitlines() if line.startswith("beambench: ")]
        assert err.endswith(line + "\n")
        assert "Traceback" not in err
        return line

    return call


class Corpus:
    """Three array recordings with a manifest, for a test to spoil."""

    def __init__(self, folder):
        folder.mkdir()
        self.folder, self.path, self.records = folder, folder / "manifest.jsonl", []
        for number in range(3):
            recording, position = scene(number)
            soundfile.write(folder / f"u{number}.wav", recording.T, 16000, "FLOAT")
            soundfile.write(folder / f"c{number}.wav", demo_speech(number), 16000, "FLOAT")
            self.records.append(
                {
                    "id": f"u{number}",
                    "audio": f"u{number}.wav",
                    "close_talk": f"c{number}.wav",
                    "text": "w0 w1 w2 w3 w4 w5",
                    "speaker": f"s{number}",
                    "position": position,
                }
            )

    @property
    def keys(self):
        self.path.write_text("".join(json.dumps(record) + "\n" for record in self.records))
        return "corpus=manifest", f"corpus.path={self.path}"


@pytest.fixture
def corpus(tmp_path: Path):
    return Corpus(tmp_path / "corpus")
