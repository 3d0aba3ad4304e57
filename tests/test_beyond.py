"""WPE, mask-based MVDR, the oracle, `best`, and front ends from outside."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from beambench.beamformers.cacgmm import cacgmm_mvdr, souden_mvdr, speech_mask
from beambench.beamformers.mvdr import mvdr
from beambench.beamformers.oracle import oracle
from beambench.beamformers.refinement import refined
from beambench.beamformers.separation import mmi
from beambench.beamformers.weights import apply_weights
from beambench.subband.wpe import wpe
from material import BANK, complex_noise, decibels, demo_speech, scene, subbands_and_steering

NEW = ["wpe_mn", "cacgmm_mvdr", "wpe_cacgmm_mvdr", "best", "mn_online", "oracle"]


def spurts(channels=4, frames=600, bands=3):
    """A speaker who is silent at both ends and half of the time, in coloured noise."""
    random = np.random.default_rng(0)
    active = (np.arange(frames) // 50 % 2 == 1) & (np.arange(frames) < frames - 50)
    source = 3 * complex_noise(random, bands, frames) * active
    transfer = complex_noise(random, bands, channels)
    colour = 0.3 * complex_noise(random, bands, channels, channels)
    noise = colour @ complex_noise(random, bands, channels, frames)
    return transfer[..., None] * source[:, None], noise, transfer, active


@pytest.mark.parametrize("settings", [(10, 3, 3), (5, 2, 2), (1, 1, 1)])
def test_wpe_agrees_with_nara_wpe(peer, settings):
    # Below 200 Hz the channels are so alike that nara_wpe's result depends on its rounding.
    subbands = subbands_and_steering()[0][4::9]
    expected = peer("nara_wpe.wpe").wpe_v8(subbands.astype(np.complex128), *settings)
    assert decibels(wpe(subbands, *settings) - expected, expected) < -40


@pytest.mark.parametrize(("channels", "frames", "taps"), [(1, 40, 7), (3, 2500, 12), (5, 1057, 1)])
def test_wpe_is_weighted_least_squares_for_any_size(channels, frames, taps):
    random = np.random.default_rng(frames)
    band = complex_noise(random, channels, frames)
    power = np.sum(np.abs(band) ** 2, axis=0)
    past = np.vstack([np.pad(band, ((0, 0), (2 + tap, 0)))[:, :frames] for tap in range(taps)])
    filters = np.linalg.lstsq((past / power**0.5).T, (band / power**0.5).T)[0]
    expected = band - filters.T @ past
    assert decibels(wpe(band[None], taps, 2, 1)[0] - expected, expected) < -80


def test_wpe_takes_out_an_echo_at_any_level_whatever_is_dead_or_padded():
    random = np.random.default_rng(0)
    dry = complex_noise(random, 2, 2, 3000) * random.exponential(size=3000)
    wet = dry.copy()
    for frame in range(3, 3000):
        wet[..., frame] += 0.6j * wet[:, ::-1, frame - 3]
    spoilt = np.pad(
        np.concatenate([wet, 0 * wet[:, :1], wet[:, :1]], axis=1), [(0, 0)] * 2 + [(99, 99)]
    )
    for level in 1e-6, 1e4:
        assert decibels(wpe(level * spoilt, 2, 2)[:, :2, 99:-99] / level - dry, dry) < -25


def test_the_mask_finds_the_speech():
    speech, noise, _, active = spurts()
    for shared in True, False:
        assert np.mean((speech_mask(speech + noise, 40, 10, shared) > 0.5) == active) > 0.9


def test_soudens_filter_is_mvdr_for_one_source_and_has_a_normalised_gain():
    _, noise, transfer, _ = spurts()
    noise = noise @ noise.mT.conj()
    weights = souden_mvdr(transfer[:, :, None] * transfer[:, None].conj(), noise)
    ratio = weights / np.linalg.solve(noise, transfer[..., None])[..., 0]
    np.testing.assert_allclose(ratio / ratio[:, :1], 1, atol=1e-6)
    mean_level = np.sqrt(np.mean(np.abs(transfer) ** 2, axis=1))
    np.testing.assert_allclose(np.abs(np.vecdot(weights, transfer)), mean_level, rtol=1e-6)


@pytest.mark.parametrize("name", ["cacgmm", "refined"])
def test_blind_weights_come_near_the_best_snr(name):
    speech, noise, transfer, _ = spurts()
    start = transfer + 0.5 * complex_noise(np.random.default_rng(1), 3, 4)
    found = cacgmm_mvdr(speech + noise, 125) if name == "cacgmm" else refined(speech + noise, start)
    ideal = np.linalg.solve(noise @ noise.mT.conj(), transfer[..., None])[..., 0]

    def snrs(weights):
        pairs = zip(apply_weights(weights, speech), apply_weights(weights, noise), strict=True)
        return np.array([decibels(*pair) for pair in pairs])

    assert np.all(snrs(ideal) - snrs(found) < 1)
    if name == "refined":
        np.testing.assert_allclose(np.vecdot(found, transfer), np.vecdot(start, transfer), rtol=0.1)


@pytest.mark.parametrize(("channels", "frames"), [(8, 300_000), (64, 3000)])
def test_rounding_breaks_no_beamformer_on_many_frames_or_channels(channels, frames):
    random = np.random.default_rng(0)
    transfer = np.exp(2j * np.pi * random.random((3, channels)))
    subbands = transfer[..., None] * np.sign(complex_noise(random, 3, 1, frames))
    both = np.stack([transfer, transfer.conj()], axis=1)
    for weights in (
        cacgmm_mvdr(subbands, 125),
        refined(subbands, transfer),
        mvdr(subbands, transfer, 125, loading=0, noise_seconds=None),
        mmi(subbands, both, "gaussian").weights,
    ):
        assert np.isfinite(weights).all()


@pytest.mark.parametrize("lag", [0, 3000, -3000])
def test_the_oracle_undoes_a_mixture_whatever_the_headsets_lag(lag):
    speech = demo_speech(0)
    noise = 0.1 * np.random.default_rng(0).standard_normal(len(speech))
    samples = np.array([speech + noise, np.roll(speech, 3) - noise])
    assert decibels(oracle(samples, np.roll(speech, lag), BANK) - speech, speech) < -15


def test_each_system_is_finite_on_silence_on_dead_channels_and_on_ten_samples(beambench, corpus):
    recording = scene()[0].T
    spoilt = 0 * recording, recording * [1, 0, 1, 0, 0, 1, 1, 1], recording[8000:8010]
    for number, samples in enumerate(spoilt):
        soundfile.write(corpus.folder / f"u{number}.wav", samples, 16000, "FLOAT")
    beambench("enhance", *corpus.keys, f"systems=[{','.join(NEW)}]", "diagnostics=true")
    for system in NEW:
        for number, samples in enumerate(spoilt):
            output = soundfile.read(f"out/audio/{system}/u{number}.wav")[0]
            assert len(output) == len(samples)
            assert np.isfinite(output).all()


def test_the_level_does_not_change_any_systems_output(beambench, corpus):
    keys = *corpus.keys, "limit=1", "systems=[wpe_cacgmm_mvdr,best]"
    beambench("enhance", *keys, "out=loud")
    soundfile.write(corpus.folder / "u0.wav", scene()[0].T / 100, 16000, "FLOAT")
    beambench("enhance", *keys, "out=quiet")
    for system in "wpe_cacgmm_mvdr", "best":
        loud, quiet = (soundfile.read(f"{o}/audio/{system}/u0.wav")[0] for o in ("loud", "quiet"))
        assert decibels(100 * quiet - loud, loud) < -30


def test_the_oracle_is_marked_and_needs_close_talk(beambench, refusal, corpus):
    assert "oracle: an oracle" in beambench("run", *corpus.keys, "systems=[ds,oracle]").out
    del corpus.records[1]["close_talk"]
    assert "u1: it has no close_talk" in refusal("run", *corpus.keys, "systems=[oracle]")


@pytest.mark.parametrize("path", ["made/audio/ds", "made/audio/ds/wav.scp"])
def test_finished_audio_joins_the_table(beambench, refusal, corpus, path):
    corpus.records[0]["id"] = "a b/c"
    beambench("enhance", *corpus.keys, "systems=[ds]", "out=made")
    keys = "run", *corpus.keys, "systems=[ds,outside]", f"outside.path={path}"
    beambench(*keys)
    assert (
        Path("out/hypotheses/outside.txt").read_text() == Path("out/hypotheses/ds.txt").read_text()
    )
    Path("made/audio/ds/u2.wav").unlink()
    assert "utterance u2" in refusal(*keys)


def test_finished_audio_of_several_files_is_refused(refusal, corpus):
    Path("wav.scp").write_text("u0 corpus/c0.wav corpus/c1.wav\n")
    keys = "systems=[outside]", "outside.path=wav.scp", "limit=1"
    assert "1 file, not 2" in refusal("run", *corpus.keys, *keys)


def test_a_program_joins_the_table(beambench, refusal, corpus):
    script = "import sys, soundfile as s; s.write(sys.argv[2], s.read(sys.argv[1])[0][:, 0], 16000)"
    Path("first.py").write_text(script)
    keys = "run", *corpus.keys, "systems=[sdm,outside_command]", "limit=1"
    beambench(*keys, f"outside.command={sys.executable} first.py {{input}} {{output}}")
    assert pd.read_csv("out/wer.csv")["errors"].nunique() == 1
    assert "1 channel, not 8" in refusal(*keys, "outside.command=cp")
