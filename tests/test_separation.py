from functools import partial
from pathlib import Path

import literal
import mpmath
import numpy as np
import pandas as pd
import pytest
import soundfile
from beambench import manifest
from beambench.beamformers import dependence
from beambench.beamformers.auxiva import auxiva
from beambench.beamformers.mvdr import diffuse_covariance
from beambench.beamformers.refinement import refined
from beambench.beamformers.separation import gss, mmi, null_steering
from beambench.densities import spherical
from beambench.manifest import Utterance
from beambench.positions.two_speakers import active_span, in_order_of, locate_both
from beambench.simulation.overlap import pairs
from beambench.subband.steering import direction_of, far_field, near_field
from hypothesis import given
from hypothesis import strategies as st
from material import BANK, circle, complex_noise, decibels, demo_speech, in_room
from scipy import integrate

DENSITIES = ["gaussian", "laplace", "k0", "gamma"]
SEPARATORS = {"gss": gss} | {name: partial(mmi, density=name) for name in DENSITIES}
SYSTEMS = "systems=[ds,gss,mmi_k0,auxiva,wpe_mmi,wpe_mmi_refined]"


def integral(log_function, low=-120):
    """Over s, taken in log s."""
    return integrate.quad(lambda u: np.exp(u + log_function(np.exp(u))), low, 9, limit=200)[0]


@pytest.mark.parametrize("density", DENSITIES)
def test_each_density_has_unit_mass_and_variance_and_the_univariate_as_its_marginal(density):
    one, two = (partial(f, density) for f in (spherical.log_univariate, spherical.log_bivariate))
    assert np.pi * integral(one) == pytest.approx(1, abs=1e-6)
    assert np.pi * integral(lambda s: one(s) + np.log(s)) == pytest.approx(1, abs=1e-6)
    assert np.pi**2 * integral(lambda s: two(s) + np.log(s)) == pytest.approx(1, abs=1e-6)
    for s in 0.01, 1, 5:
        assert np.pi * integral(two, np.log(s)) == pytest.approx(np.exp(one(s)), rel=1e-6)


def test_the_bivariate_gamma_is_the_meijer_g_form():
    s, constant = 0.4, (3 / 8) ** 0.25 / (np.sqrt(2) * np.pi**2.5)
    g = float(mpmath.re(mpmath.meijerg([[], [0.25]], [[1.75, 0, 0.5], []], 3 * s / 8)))
    assert spherical.log_bivariate("gamma", s) == pytest.approx(np.log(constant * s**-1.75 * g))


@pytest.mark.parametrize("name", SEPARATORS)
def test_criteria_and_gradients_match_the_equations_and_finite_differences(name):
    random = np.random.default_rng(0)
    y = [[2, 1j], [0.3, 1]] @ (complex_noise(random, 2, 50) * random.uniform(0.3, 2, (2, 50)))
    planes = np.stack([y.real, y.imag], axis=1).reshape(4, -1)

    def truth(planes):
        y = planes[::2] + 1j * planes[1::2]
        if name == "gss":
            return -(abs(np.mean(y[0] * y[1].conj())) ** 2)
        return -literal.mutual_information(name, y)

    gradient = np.empty((4, 50), np.float32)
    arrays = planes.astype(np.float32), gradient
    if name == "gss":
        value = dependence.uncorrelatedness(*arrays)
    else:
        value = dependence.independence(spherical.tables(name), np.float32(literal.FLOOR), *arrays)
    assert value == pytest.approx(truth(planes), abs=3e-4)
    steps = 1e-6 * np.eye(200).reshape(200, 4, 50)
    differences = [(truth(planes + h) - truth(planes - h)) / 2e-6 for h in steps]
    np.testing.assert_allclose(gradient.ravel(), differences, rtol=3e-3, atol=1e-4)
    if name == "gaussian":
        rho = np.vdot(*y) / np.prod(np.linalg.norm(y, axis=1))
        assert value == pytest.approx(np.log(1 - abs(rho) ** 2), abs=3e-4)


def anechoic(azimuths):
    return np.stack([far_field(BANK.frequencies, circle(), [a, 0]) for a in azimuths], axis=1)


def test_null_steering_for_a_noise_is_the_constrained_minimum_variance_filter():
    steering, noise = anechoic([30, 140])[20:], diffuse_covariance(BANK.frequencies[20:], circle())
    for band, weights in list(enumerate(null_steering(steering, 1e-9, noise)))[1:-1]:
        constraints = steering[band].T
        system = np.block([[noise[band], constraints], [constraints.conj().T, np.zeros((2, 2))]])
        expected = np.linalg.solve(system, np.eye(10)[:, 8:])[:8]
        np.testing.assert_allclose(weights.T, expected, atol=1e-6)


@pytest.mark.parametrize("name", [*SEPARATORS, "auxiva"])
def test_in_an_anechoic_room_the_other_speaker_falls_by_20_db(name):
    sources = BANK.analyse(np.array([demo_speech(n)[:48000] for n in (0, 8)]))
    sources /= np.linalg.norm(sources, axis=(0, 2), keepdims=True)
    true, told = anechoic([30, 140]), anechoic([33, 137])
    noise = 1e-5 * complex_noise(np.random.default_rng(0), 129, 8, sources.shape[-1])
    subbands = true.mT @ sources + noise
    weights = (
        auxiva(subbands, told) if name == "auxiva" else SEPARATORS[name](subbands, told).weights
    )
    if name != "auxiva":
        np.testing.assert_allclose(np.vecdot(weights, told), 1, atol=1e-5)
    heard = ((weights.conj() @ true.mT)[..., None] * sources[:, None])[1:-1]
    for own in 0, 1:
        assert decibels(heard[:, own, 1 - own], heard[:, own, own]) < -20


@pytest.mark.parametrize("model", ["gauss", "laplace"])
def test_auxiva_gives_the_outputs_of_pyroomacoustics_in_float64_up_to_a_gain(model):
    import pyroomacoustics as pra

    _, heard, positions = two_in_a_room()
    subbands = BANK.analyse(heard).astype(complex)
    steering = np.stack([near_field(BANK.frequencies, circle(), p) for p in positions], axis=1)
    ours = auxiva(subbands, steering, 4, model, steered_start=False).conj() @ subbands
    theirs = pra.bss.auxiva(subbands.transpose(2, 0, 1), 2, 4, model=model).transpose(1, 2, 0)
    ours, theirs = (y / np.linalg.norm(y, axis=-1, keepdims=True) for y in (ours, theirs))
    assert np.abs(ours @ theirs.mT.conj()).max(axis=-1).min() > 0.999


def two_in_a_room():
    """The second speaks from 1.5 s, and neither to the end."""
    speeches = [np.pad(demo_speech(n), (late, 96000))[:96000] for n, late in ((0, 0), (8, 24000))]
    scenes = [in_room(s, seat, snr_db=15, seed=str(seat)) for seat, s in enumerate(speeches)]
    return speeches, sum(heard / heard.std() for heard, _ in scenes), [p for _, p in scenes]


def test_the_refinement_keeps_each_speaker_in_place_and_removes_noise_that_mmi_leaves():
    random, steering = np.random.default_rng(0), anechoic([30, 140])
    sources = BANK.analyse(np.array([demo_speech(n)[:48000] for n in (0, 8)]))
    sources /= sources.std(axis=(0, 2), keepdims=True)
    hum = anechoic([250, 250])[:, 0, :, None] * complex_noise(random, 129, 1, sources.shape[-1])
    noise = sources.std(axis=(1, 2), keepdims=True) * (
        hum + 0.01 * complex_noise(random, *hum.shape)
    )
    subbands = steering.mT @ sources + noise
    start = mmi(subbands, steering, "k0")
    before, after = (
        (weights.conj() @ subbands - sources)[8:-1]
        for weights in (start.weights, refined(subbands, start, 1))
    )
    for own in 0, 1:
        assert decibels(after[:, own], before[:, own]) < -3


def test_the_tracker_finds_two_speakers_and_their_spans():
    speeches, heard, positions = two_in_a_room()
    found = in_order_of(locate_both(heard, circle()), [{"position": p} for p in positions])
    for own, speech in enumerate(speeches):
        assert found[own]["direction"][0] == pytest.approx(direction_of(positions[own])[0], abs=3)
        first, *_, last = np.flatnonzero(np.abs(speech) > 0.05 * speech.max()) / 16000
        start, end = active_span(heard, circle(), found[own], found[1 - own])
        assert first - 0.8 <= start <= first
        assert last <= end <= last + 0.8


@given(st.lists(st.sampled_from("abc"), min_size=2, max_size=12).filter(lambda s: len(set(s)) > 1))
def test_every_utterance_is_paired_with_another_speakers_whatever_the_order(speakers):
    utterances = [Utterance(str(n), (Path(),), speaker=s) for n, s in enumerate(speakers)]
    found = pairs(utterances, 0)
    assert found == pairs(utterances[::-1], 0)
    for utterance in utterances:
        assert utterance in found[utterance.id]
        assert len({member.speaker for member in found[utterance.id]}) == 2


def test_overlap_by_hand_equals_run(beambench):
    keys = "limit=3", "systems=[mmi_gaussian]"
    beambench("enhance", "recipe=overlap", *keys, "out=direct")
    beambench("simulate", "recipe=overlap", "limit=3")
    assert len({u.recording for u in manifest.read(Path("out/manifest.jsonl"))}) == 2
    beambench("enhance", "corpus=manifest", "corpus.path=out/manifest.jsonl", keys[1])
    files = list(Path("direct/audio/mmi_gaussian").glob("*.wav"))
    assert len(files) == 3
    for file in files:
        by_hand = Path("out", *file.parts[1:])
        np.testing.assert_array_equal(soundfile.read(file)[0], soundfile.read(by_hand)[0])


@pytest.fixture
def overlapping(corpus):
    _, heard, positions = two_in_a_room()
    soundfile.write(corpus.folder / "both.wav", heard.T, 16000, "FLOAT")
    del corpus.records[2]
    for record, position in zip(corpus.records, positions, strict=True):
        record |= {"audio": "both.wav", "recording": "r", "position": position}
    return corpus


def test_a_recording_is_separated_once(beambench, overlapping):
    assert beambench("run", *overlapping.keys, "systems=[beams]", "jobs=2").calls["separate"] == 1


def test_unnamed_speakers_are_matched_by_least_errors_and_never_silently(beambench, overlapping):
    for record in overlapping.records:
        del record["position"]
    keys = "systems=[ds]", "scoring.normalize=none"
    beambench("run", *overlapping.keys, *keys)
    heard = [
        line.partition(" ")[2] for line in Path("out/hypotheses/ds.txt").read_text().splitlines()
    ]
    assert heard[0] != heard[1]
    for texts in heard, heard[::-1]:
        for record, text in zip(overlapping.records, texts, strict=True):
            record["text"] = text
        assert "least errors" in beambench("run", *overlapping.keys, *keys).out
        assert pd.read_csv("out/wer.csv")["errors"].item() == 0
    assert "no names" in beambench("enhance", *overlapping.keys, *keys).err
    beambench("locate", *overlapping.keys)
    assert pd.read_csv("out/positions.csv")["id"].tolist() == ["r#1", "r#2"]


def test_a_missing_hypothesis_stays_missing_when_the_speakers_are_swapped(beambench, overlapping):
    for record, text in zip(overlapping.records, ["one", "two"], strict=True):
        del record["position"]
        record["text"] = text
    program = "recognizer=command", "recognizer.command=sh -c 'echo u0 two'"
    printed = beambench("run", *overlapping.keys, "systems=[ds]", *program).out
    assert pd.read_csv("out/wer.csv")[["errors", "missing"]].to_numpy().tolist() == [[1, 1]]
    assert "Paper's" not in printed  # its figures are for one speaker


@pytest.mark.parametrize("case", ["same direction", "one silent", "both silent"])
def test_speakers_who_cannot_be_told_apart_give_finite_output(beambench, overlapping, case):
    if case == "same direction":
        overlapping.records[1]["position"] = overlapping.records[0]["position"]
    else:
        heard = soundfile.read(overlapping.folder / "u0.wav")[0] * (case == "one silent")
        soundfile.write(overlapping.folder / "both.wav", heard[:24000], 16000, "FLOAT")
    beambench("enhance", *overlapping.keys, SYSTEMS, "system.auxiva.separator.iterations=3")
    assert len(files := list(Path("out/audio").glob("*/*.wav"))) == 12
    assert all(np.isfinite(soundfile.read(file)[0]).all() for file in files)


def test_one_speaker_or_three_are_refused_before_any_work(refusal, corpus):
    assert "mmi_k0 separates two speakers" in refusal("run", *corpus.keys, "systems=[mmi_k0]")
    for record in corpus.records:
        record["recording"] = "r"
    assert "has 3 speakers" in refusal("run", *corpus.keys)
