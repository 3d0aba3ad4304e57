import os
import time
from pathlib import Path

import psutil
import pytest
from beambench.errors import InputError
from beambench.experiment import clusters

KEYS = "systems=[ds,scaled]", "jobs=2"


def test_dask_gives_the_local_engines_table(beambench, corpus, monkeypatch):
    beambench("run", *corpus.keys, *KEYS, "jobs=1", "out=local")
    monkeypatch.setenv("BEAMBENCH_CACHE", "another cache")
    calls = beambench("run", *corpus.keys, *KEYS, "engine=dask", "recognizer=slow").calls
    assert calls["transcribe"] == 6
    assert calls["load"] <= 2  # once a worker
    assert Path("out/wer.csv").read_text() == Path("local/wer.csv").read_text()


def test_our_own_cluster_listens_on_loopback_alone():
    with clusters.dask(1) as pool:
        assert pool.submit(os.getpid).result() != os.getpid()
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        sockets = [
            s for member in family if member.status() != "zombie" for s in member.net_connections()
        ]
    assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}


def test_a_running_schedulers_workers_find_our_cache_and_a_users_code(
    beambench, corpus, scheduler, monkeypatch
):
    monkeypatch.setenv("BEAMBENCH_CACHE", "set after the workers began")
    keys = "engine=dask", f"engine.address={scheduler}"
    assert beambench("run", *corpus.keys, *KEYS, *keys).calls == {"beamform": 3, "transcribe": 6}


def test_slurms_job_script_starts_one_thread_a_worker():
    with pytest.raises(InputError, match="interface"):
        clusters.slurm_cluster({"queue": "short"})
    with clusters.slurm_cluster({"interface": "lo", "queue": "short", "cores": 4}) as cluster:
        script = cluster.job_script()
    for part in "#SBATCH -p short", "--cpus-per-task=4", "--nthreads 1", "--nworkers 4":
        assert part in script


def test_pruning_keeps_the_recent_and_all_that_is_not_ours(beambench, corpus):
    keys = "run", *corpus.keys, "systems=[sdm]"
    beambench(*keys)
    (mine := Path("cache/ab/thesis.txt")).parent.mkdir(exist_ok=True)
    mine.write_text("mine")
    old = next(file for file in Path("cache").glob("*/*") if file != mine)
    os.utime(old, (time.time() - 10 * 86_400,) * 2)
    assert "removed" not in beambench("cache").out
    assert beambench("cache", "prune.days=5").out.endswith("removed 1\n")
    assert not old.exists()
    assert ": 0 entries" in beambench("cache", "prune.gb=0").out
    assert list(Path("cache").glob("*/*")) == [mine]
    assert beambench(*keys).calls == {"transcribe": 3}
