"""Whatever stops a run, the same command then gives the table of an undisturbed one."""

import errno
import os
import random
import resource
import signal
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import psutil
import pytest
from beambench.experiment.output import publishing
from material import PLUGINS

TABLE = "errors_by_utterance.csv"


@pytest.fixture
def keys(corpus):
    """Sixty different stretches of the three recordings."""
    corpus.records = [
        record | {"id": f"{record['id']}-{n}", "start": n / 20, "end": 1 + n / 20}
        for n in range(20)
        for record in corpus.records
    ]
    return *corpus.keys, "systems=[sdm,scaled]", "recognizer=slow"


@pytest.fixture
def undisturbed(beambench, keys, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("BEAMBENCH_CACHE", "undisturbed cache")
        beambench("run", *keys, "recognizer=levels", "out=undisturbed")
    Path("calls").write_text("")
    return Path("undisturbed", TABLE).read_text()


@pytest.fixture
def start():
    started = []

    def call(*words, **options):
        words = sys.executable, "-m", "beambench", "run", "--config-dir", PLUGINS, *words
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        started.append(psutil.Popen(words, start_new_session=True, **pipes, **options))
        return started[-1]

    yield call
    for process in started:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.stderr.close()


def calls(kind):
    return Path("calls").read_text().split().count(kind) if Path("calls").exists() else 0


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def all_ended(processes):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(ended, processes))


def files_in(folder):
    shown = (f for f in Path(folder).rglob("*") if f.is_file() and "/." not in str(f))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in shown}


def test_twenty_kills(beambench, keys, undisturbed, start):
    beambench("run", *keys, "systems=[sdm]", "limit=1")
    earlier, draw = files_in("out"), random.Random(0)
    for _ in range(20):
        before, run = calls("transcribe"), start(*keys, f"jobs={draw.choice([1, 1, 2])}")
        wait_for(lambda before=before: calls("transcribe") > before)
        time.sleep(draw.uniform(0, 0.08))
        family = run.children(recursive=True)
        draw.choice([os.kill, os.killpg])(run.pid, signal.SIGKILL)
        wait_for(lambda family=family: all_ended(family), 10)
        assert run.wait() == -signal.SIGKILL
        assert files_in("out") == earlier
    assert beambench("run", *keys).calls["transcribe"] < 120
    assert Path("out", TABLE).read_text() == undisturbed
    assert not list(Path("out").glob(".*partial*"))


def test_a_crash_at_any_moment_of_the_hand_over_mixes_nothing(monkeypatch):
    names = "wer.csv", "a.txt", "trn/b", "z.txt"

    def publish(content):
        with publishing(Path("out"), "wer.csv", "a.txt", "trn", "z.txt") as out:
            (out / "trn").mkdir()
            for name in names:
                (out / name).write_text(content)

    def failing(method, moment, clock):
        def call(*arguments, **options):
            if next(clock) >= moment:
                raise SystemExit
            return method(*arguments, **options)

        return call

    for moment in count():
        publish("old")
        clock = count()
        with monkeypatch.context() as patch:
            for name in "replace", "unlink":
                patch.setattr(Path, name, failing(getattr(Path, name), moment, clock))
            try:
                publish("new")
                break
            except SystemExit:
                found = files_in("out")
        assert len(set(found.values())) <= 1
        assert "wer.csv" not in found or len(found) == len(names)
    assert moment > 2 * len(names)
    assert files_in("out") == dict.fromkeys(names, b"new")


@pytest.mark.parametrize("engine", ["local", "dask"])
def test_a_lost_worker_costs_its_job_and_one_more_loading(beambench, keys, undisturbed, engine):
    Path("die").touch()
    outcome = beambench("run", *keys, "jobs=2", f"engine={engine}")
    assert not Path("die").exists()
    assert Path("out", TABLE).read_text() == undisturbed
    assert outcome.calls["load"] <= 4


def test_workers_that_keep_dying_end_the_run(refusal, keys, monkeypatch):
    monkeypatch.setenv("ALWAYS_DIE", "yes")
    assert "workers keep dying near utterance u0-0" in refusal("run", *keys, "jobs=2")


@pytest.mark.parametrize("full", ["cache", "out"])
def test_a_full_disk(beambench, keys, undisturbed, start, full):
    """The system refuses to write past a file's first kilobytes."""
    beambench("run", *keys, "limit=1" if full == "cache" else "limit=null")
    earlier = files_in("out")
    run = start(*keys, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)))
    (line,) = run.stderr.read().splitlines()
    assert run.wait() == 1
    assert os.strerror(errno.EFBIG) in line
    assert f"{full}/" in line
    assert files_in("out") == earlier
    beambench("run", *keys)
    assert Path("out", TABLE).read_text() == undisturbed


@pytest.mark.parametrize("other", ["out", "another"])
def test_two_runs_at_once_on_one_cache(keys, undisturbed, start, other):
    runs = start(*keys, "jobs=1"), start(*keys, "jobs=1", f"out={other}")
    assert [run.wait() for run in runs] == [0, 0]
    assert Path("out", TABLE).read_text() == Path(other, TABLE).read_text() == undisturbed


@pytest.mark.parametrize(
    ("words", "send", "number"),
    [
        (["systems=[busy]", "jobs=1"], os.killpg, signal.SIGINT),
        (["systems=[busy]", "jobs=2"], os.killpg, signal.SIGINT),
        (["systems=[busy]", "jobs=2", "engine=dask"], os.killpg, signal.SIGINT),
        (["systems=[outside_command]", "jobs=2"], os.kill, signal.SIGTERM),
    ],
)
def test_a_stop_takes_under_two_seconds_and_leaves_no_process(keys, start, words, send, number):
    program = "outside.command=sh -c 'echo busy >> calls; sleep 99'"
    run = start(*keys, program, *words, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    wait_for(lambda: calls("busy"))
    family = [run, *run.children(recursive=True)]
    send(run.pid, number)
    wait_for(lambda: all_ended(family), 2)
    assert run.wait() == 130
    assert run.stderr.read() == "beambench: stopped; the same command resumes\n"
