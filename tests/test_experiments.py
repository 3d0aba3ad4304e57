import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
import yaml
from beambench import shapes
from beambench.beamformers.negentropy import mn_gg1
from material import PLUGINS, ROOT, subbands_and_steering


def table(out="out"):
    return pd.read_csv(Path(out) / "wer.csv", keep_default_na=False, dtype=str)


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def test_the_stages_by_hand_equal_run(beambench, monkeypatch):
    systems = ["ds_pf", "mn_gg1", "sdm", "ctm"]
    chosen = f"systems=[{','.join(systems)}]"
    beambench("run", "limit=2", chosen, "out=whole")
    monkeypatch.setenv("BEAMBENCH_CACHE", "another cache")
    beambench("simulate", "limit=2")
    beambench("enhance", "corpus=manifest", "corpus.path=out/manifest.jsonl", chosen)
    for system in systems:
        beambench("decode", "corpus=manifest", f"corpus.path=out/audio/{system}/manifest.jsonl")
    beambench("score", "ref=out/text", "hyp=out/hypotheses")
    assert contents("out/hypotheses") == contents("whole/hypotheses")
    assert len(set(contents("out/hypotheses").values())) == len(systems)
    by_hand, whole = (table(out).set_index("system").sort_index() for out in ("out", "whole"))
    pd.testing.assert_frame_equal(by_hand, whole)


def test_workers_give_the_same_table(beambench, corpus, monkeypatch):
    beambench("run", *corpus.keys, "out=one")
    monkeypatch.setenv("BEAMBENCH_CACHE", "another cache")
    assert beambench("run", *corpus.keys, "jobs=2", "out=two").calls["transcribe"] == 27
    assert contents("one/hypotheses") == contents("two/hypotheses")


def test_a_sweep_is_one_table_and_repeats_nothing(beambench, corpus):
    keys = "-m", *corpus.keys, "systems=[ds,scaled]"
    calls = beambench("run", *keys, "postfilter.smoothing=0.2,0.9").calls
    assert calls == {"beamform": 3, "transcribe": 9}
    rows = table()[["system", "postfilter.smoothing"]].to_numpy().tolist()
    assert rows == [["ds", ""], ["scaled", "0.2"], ["scaled", "0.9"]]
    assert beambench("run", *keys, "postfilter.smoothing=0.9,0.5").calls == {"transcribe": 3}
    assert len(contents("out/hypotheses")) == 3


def test_table_2_has_the_papers_alphas_and_figures(beambench, corpus):
    printed = beambench("run", "recipe=table2", *corpus.keys, "limit=1").out
    assert table()["negentropy.alpha"].astype(float).tolist() == [0, 1e-3, 1e-2, 1e-1]
    assert "72.7 31.9 16.4 13.7" in printed


def test_the_papers_figures_stand_only_beside_its_settings(beambench, corpus):
    keys = *corpus.keys, "limit=1", "systems=[mn_gg1]"
    assert "13.2" in beambench("run", *keys).out
    assert "Paper" not in beambench("run", *keys, "postfilter.enabled=false").out


def test_the_command_line_overrides_a_recipe_file(beambench, corpus):
    Path("mine.yaml").write_text("systems: [ds, mmse]\nlimit: 1\nmvdr:\n  loading: 0.5\n")
    beambench("run", "recipe=mine.yaml", *corpus.keys, "limit=2")
    config = yaml.safe_load(Path("out/config.yaml").read_text())
    assert config["system"]["mmse"]["beamformer"]["loading"] == 0.5
    assert table()["utterances"].tolist() == ["2", "2"]


def test_nothing_is_served_stale(beambench, corpus):
    keys = *corpus.keys, "systems=[scaled]"
    beambench("run", *keys)
    assert not beambench("run", *keys).calls
    assert beambench("run", *keys, "system.scaled.beamformer.scale=2").calls["beamform"] == 3
    samples, rate = soundfile.read(corpus.folder / "u1.wav")
    soundfile.write(corpus.folder / "u1.wav", samples[::-1], rate, "FLOAT")
    assert beambench("run", *keys).calls == {"beamform": 1, "transcribe": 1}
    corpus.records[0]["position"] = [1, 1, 0]
    assert beambench("run", *corpus.keys, "systems=[scaled]").calls["beamform"] == 1


def test_edited_code_runs_again_but_an_edited_comment_does_not(corpus, tmp_path):
    module = shutil.copytree(PLUGINS, tmp_path / "plugins") / "stand_ins.py"
    command = [sys.executable, "-m", "beambench", "enhance", "--config-dir", module.parent]
    counts = []
    for old, new in ("", ""), ("import os", "import os  # note"), ("scale *", "2 * scale *"):
        module.write_text(module.read_text().replace(old, new))
        subprocess.run([*command, *corpus.keys, "systems=[scaled]", "limit=1"], check=True)
        counts.append(len(Path("calls").read_text().split()))
    assert counts == [1, 1, 2]


def test_a_failed_run_keeps_its_work_and_the_last_results(beambench, refusal, corpus, monkeypatch):
    beambench("run", *corpus.keys, "systems=[ds]")
    before = contents("out/hypotheses")
    with monkeypatch.context() as patch:
        patch.setenv("FAIL_AT_LENGTH", str(soundfile.info(corpus.folder / "u2.wav").frames))
        line = refusal("run", *corpus.keys, "systems=[sdm]")
    assert "utterance u2, sdm: RuntimeError: the recognizer broke" in line
    assert contents("out/hypotheses") == before
    assert beambench("run", *corpus.keys, "systems=[sdm]").calls == {"transcribe": 1}


def test_damaged_cache_entries_are_made_again(beambench, corpus):
    beambench("run", *corpus.keys, "systems=[mmse]", "out=first")
    for entry in Path("cache").glob("*/*"):
        entry.write_bytes(entry.read_bytes()[:-3])
    assert beambench("run", *corpus.keys, "systems=[mmse]").calls == {"transcribe": 3}
    assert contents("out/hypotheses") == contents("first/hypotheses")


def test_a_users_file_in_out_is_never_replaced(refusal, corpus):
    Path("out").mkdir()
    Path("out/text").write_text("mine")
    assert "would be replaced" in refusal("run", *corpus.keys)
    assert Path("out/text").read_text() == "mine"


def test_the_example_beamformer_joins_the_table_and_can_be_swept(beambench, corpus):
    folder = ROOT / "examples/own_beamformer"
    sweep = "-m", "system.shrunk.beamformer.shrinkage=0,1", "limit=1"
    systems = "systems=[shrunk,superdirective]"
    beambench("enhance", "--config-dir", folder, *corpus.keys, systems, *sweep)
    measured, diffuse, shipped = (
        soundfile.read(f)[0] for f in sorted(Path().glob("out/*/*/*.wav"))
    )
    assert np.corrcoef(diffuse, shipped)[0, 1] > 0.99 > np.corrcoef(measured, shipped)[0, 1]


def test_diagnostics_hold_each_bands_solution(beambench, corpus):
    beambench("run", *corpus.keys, "systems=[ds,mn_gg1,sdm]", "diagnostics=true")
    assert sorted(contents("out/diagnostics")) == ["ds.csv", "mn_gg1.csv"]
    plain, adapted = (pd.read_csv(f"out/diagnostics/{name}.csv") for name in ("ds", "mn_gg1"))
    assert plain["white_noise_gain_db"].tolist() == pytest.approx([10 * np.log10(8)] * 3 * 129)
    first = adapted[adapted["id"] == "u0"]
    direct = mn_gg1(*subbands_and_steering(), shapes.look_up(first["frequency_hz"]))
    assert first["objective_gain"].sum() == pytest.approx(direct.objective_gain.sum(), rel=0.1)
    assert np.corrcoef(first["w3_imag"], direct.weights[:, 2].imag)[0, 1] > 0.9
    assert (first["iterations"].iloc[1:-1] > 0).all()


def test_help_loads_no_heavy_library():
    script = "import sys, beambench.cli as c; c._parser().format_help(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "beambench.cli" in loaded.split()
    assert not {"numpy", "hydra", "pandas", "numba"} & set(loaded.split())


def test_a_sweep_holds_the_subbands_of_one_point_at_a_time(beambench, corpus):
    def peak(*words):
        tracemalloc.start()
        beambench("enhance", "-m", *corpus.keys, "limit=1", "systems=[ds]", *words)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak()  # loads the libraries
    few, many = (f"filterbank.decimation=range({low},{high})" for low, high in ((63, 65), (65, 85)))
    assert peak(many) < 2 * peak(few)
