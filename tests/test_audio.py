from pathlib import Path

import numpy as np
import pytest
import soundfile
from beambench import audio, manifest
from beambench.errors import InputError
from material import decibels, demo_speech
from scipy.signal import resample_poly

FORMS = [
    (8000, "WAV", "PCM_16"),
    (44100, "FLAC", "PCM_24"),
    (48000, "WAV", "FLOAT"),
    (16000, "NIST", "PCM_16"),
]


def saved(rate, kind, subtype):
    soundfile.write("a", resample_poly(demo_speech(0) / 2, rate, 16000), rate, subtype, format=kind)
    return audio.read([Path("a")])[0]


@pytest.mark.parametrize("form", FORMS)
def test_any_rate_and_format_gives_the_same_samples_up_to_the_bandwidth(form):
    speech = demo_speech(0) / 2
    found, expected = (
        np.fft.rfft(x, len(speech))[: len(speech) // 5] for x in (saved(*form), speech)
    )
    assert decibels(found - expected, expected) < -45


@pytest.mark.parametrize("form", FORMS[1:])
def test_any_full_band_rate_and_format_gives_the_same_transcript(form, moonshine):
    assert moonshine.transcribe(saved(*form)) == moonshine.transcribe(demo_speech(0))


def test_channel_files_are_cut_to_the_shortest_unless_they_differ_much():
    for name, length in {"a.wav": 16000, "b.wav": 15997, "c.wav": 8000}.items():
        soundfile.write(name, np.zeros(length), 16000)
    assert audio.read([Path("a.wav"), Path("b.wav")]).shape == (2, 15997)
    with pytest.raises(InputError, match=r"c\.wav lasts 0\.50 s, but a\.wav 1\.00 s"):
        audio.read([Path("a.wav"), Path("c.wav")])


def test_input_past_a_limit_is_refused_unread():
    soundfile.write("wide.wav", np.zeros((10, 65)), 16000)
    with pytest.raises(InputError, match="the limit is 64"):
        audio.inspect([Path("wide.wav")])
    soundfile.write("long.wav", np.zeros((4001, 8)), 1)
    with pytest.raises(InputError, match="limited to 32,000"):
        audio.inspect([Path("long.wav")])
    Path("line").write_text("x" * 1_000_001)
    with pytest.raises(InputError, match="line:1: the limit is 1,000,000"):
        manifest.read(Path("line"))


def test_a_written_file_holds_the_samples_and_no_time_stamp(tmp_path):
    samples = np.random.default_rng(0).standard_normal((3, 100)).astype(np.float32)
    audio.write(path := tmp_path / "a.wav", samples)
    np.testing.assert_array_equal(audio.read([path]), samples)
    assert b"PEAK" not in path.read_bytes()  # with it, equal audio would miss the cache
