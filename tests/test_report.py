import re
import shutil
import subprocess
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from beambench.experiment.inspection import pattern_of
from beambench.figures import densities, wall
from beambench.scoring.measures import measure
from beambench.subband.patterns import beam_pattern
from beambench.subband.steering import direction_of
from conftest import missing
from material import demo_speech
from scipy import integrate

HOSTILE = "<script>document.title='ran'</script>"


def test_breakdowns_add_up_to_the_table(beambench, corpus):
    corpus.records[0] |= {"id": "=1+1", "speaker": "s1"}
    beambench("run", *corpus.keys, "-m", "systems=[ds,ds_pf]", "postfilter.smoothing=0.2,0.9")
    columns = ["errors", "words", "substitutions", "deletions", "insertions"]
    whole, *parts = (
        pd.read_csv(f"out/{name}.csv", keep_default_na=False)
        for name in ("wer", "errors_by_speaker", "errors_by_utterance")
    )
    for part, lines in zip(parts, (6, 9), strict=True):
        sums = part.groupby(["system", "postfilter.smoothing"], sort=False)[columns].sum()
        assert (sums.to_numpy().tolist(), len(part)) == (whole[columns].to_numpy().tolist(), lines)
    assert "'=1+1" in set(parts[1]["id"])
    assert f"| ds_pf | 0.9 | {whole['wer'][2]:.1f} |" in Path("out/wer.md").read_text()
    assert f"ds\\_pf & 0.9 & {whole['wer'][2]:.1f} &" in Path("out/wer.tex").read_text()


def test_names_stay_text_in_markdown_and_latex(beambench):
    for name in "ref", "a|b<i>\\input{x}%":
        Path(name).write_text("u words\n")
    beambench("score", "ref=ref", "hyp=a|b<i>\\input{x}%")
    assert r"| a\|b\<i\>\\input{x}% |" in Path("out/wer.md").read_text()
    assert r"\textbackslash{}input\{x\}\% &" in Path("out/wer.tex").read_text()


def test_compare_equals_one_run_and_refuses_unlike_runs(beambench, refusal, corpus):
    for out, systems in ("a", "ds_pf"), ("b=1", "sdm"), ("both", "ds_pf,sdm"):
        beambench("run", *corpus.keys, f"systems=[{systems}]", f"out={out}")
    beambench("compare", "a", "b=1")
    assert Path("out/wer.csv").read_text() == Path("both/wer.csv").read_text()
    beambench("compare", "a", "both")
    assert pd.read_csv("out/wer.csv", keep_default_na=False)["run"].tolist() == ["a", "both", ""]
    beambench("run", *corpus.keys, "systems=[sdm]", "limit=2", "out=fewer")
    assert "different utterances, such as u2" in refusal("compare", "a", "fewer")
    corpus.records[1]["text"] = "other words"
    beambench("run", *corpus.keys, "systems=[sdm]", "out=other")
    assert "differ in references or normaliser, as in u1" in refusal("compare", "a", "other")


def test_a_report_does_not_outlast_its_table(beambench, corpus):
    beambench("run", *corpus.keys, "systems=[sdm]")
    beambench("score", "ref=out/text", "hyp=out/hypotheses", "scoring.normalize=none")
    assert not Path("out/report.html").exists()


def test_the_sdr_is_the_snr_of_added_noise_and_stoi_falls_with_it():
    speech, noise = demo_speech(0), np.random.default_rng(0).standard_normal(len(demo_speech(0)))
    mild, strong = (measure(speech, speech + level * speech.std() * noise) for level in (0.1, 1))
    assert (mild[1], strong[1]) == pytest.approx((20, 0), abs=0.3)
    assert 1 > mild[0] > strong[0] > 0
    assert np.isnan(measure(0 * speech, noise)).all()


def test_measures_stand_beside_the_wer(beambench, corpus):
    keys = "systems=[sdm,mn_gg1,ctm]", "scoring.measures=true", "limit=1"
    assert "STOI" in beambench("run", *corpus.keys, *keys).out
    table = pd.read_csv("out/wer.csv")
    assert table["stoi"].is_monotonic_increasing
    assert table["sdr_db"].is_monotonic_increasing


def test_the_report_works_offline_in_a_browser_and_users_text_stays_text(
    beambench, corpus, tmp_path
):
    if not (browser := shutil.which("chromium")):
        missing("needs Chromium")
    corpus.records[0] |= {"id": HOSTILE, "speaker": HOSTILE, "text": HOSTILE}
    keys = "-m", "systems=[ds,ds_pf]", "postfilter.smoothing=0.2,0.9", "scoring.normalize=none"
    beambench("run", *corpus.keys, *keys)
    page = Path("out/report.html").absolute()
    options = (
        "--headless --no-sandbox --disable-gpu --disable-quic --no-first-run --disable-sync "
        "--disable-background-networking --disable-component-update --dump-dom"
    )
    command = [browser, *options.split(), f"--user-data-dir={tmp_path / 'browser'}", page.as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    assert "<script" not in shown
    assert "<h3>&lt;script&gt;" in shown
    assert "<h2>By postfilter.smoothing</h2>" in shown
    assert "beambench run -m" in shown
    assert all(source.startswith("data:") for source in re.findall(r'(?:src|href)="([^"]*)', shown))
    sounds = re.findall(r"data:audio/mpeg;base64,([^\"]+)", shown)
    assert len(set(sounds)) == 9
    assert 2 < soundfile.info(BytesIO(b64decode(sounds[0]))).duration < 6


@pytest.mark.parametrize("name", ["Gaussian", "Laplace", "K₀", "Γ"])
def test_the_drawn_densities_have_unit_mass_and_variance(name):
    for power in 0, 2:
        moment = integrate.quad(lambda y, n=power: y**n * densities.named(y)[name], 0, 60)[0]
        assert 2 * moment == pytest.approx(1, abs=1e-5)


def test_delay_and_sum_on_a_line_has_dirichlets_pattern():
    azimuths, hertz = np.arange(1.0, 90), np.array([1000.0])
    phases = np.pi * 0.1 * hertz / 343.74 * np.cos(np.radians(azimuths))
    found = beam_pattern(np.full((1, 8), 1 / 8), hertz, wall.MICROPHONES, azimuths)[0]
    np.testing.assert_allclose(
        10 ** (found / 20), abs(np.sin(8 * phases) / np.sin(phases) / 8), atol=1e-9
    )


def test_a_systems_pattern_is_one_call(corpus):
    pattern = pattern_of("ds", "u1", *corpus.keys)
    azimuth, _ = direction_of(corpus.records[1]["position"])
    assert pattern.loc[2000].idxmax() == round(azimuth)
    assert pattern.loc[2000].max() == pytest.approx(0, abs=0.01)


def test_figures_come_in_both_formats_and_noise_makes_speech_more_gaussian(beambench):
    beambench("figures", "limit=3")
    pictures = {file.stem for file in Path("out/figures").glob("*.png")}
    assert len(pictures) == 14
    assert pictures == {file.stem for file in Path("out/figures").glob("*.pdf")}
    numbers = pd.read_csv("out/figures/numbers.csv").set_index("figure").loc["mn-04-real-noisy"]
    assert numbers["value"].is_monotonic_increasing
