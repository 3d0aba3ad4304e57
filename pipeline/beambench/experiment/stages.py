"""The calls between a recording and a system's audio. The plan joins them up."""

from pathlib import Path
from typing import Any

import numpy as np

from beambench import audio
from beambench.arrays import SAMPLE_RATE, Complex, Real
from beambench.beamformers.weights import Solution, white_noise_gain_db
from beambench.errors import InputError
from beambench.subband.channels import faulty_channels
from beambench.subband.filterbank import FilterBank

type Faults = list[tuple[int, str]]


def find_faults(recording: Real) -> Faults:
    return sorted(faulty_channels(recording).items())


def examine(paths: tuple[Path, ...], start: float | None, end: float | None) -> tuple[str, Faults]:
    """What is wrong with the files, and with their channels."""
    try:
        return "", find_faults(audio.read(paths, start, end))
    except InputError as error:
        return str(error), []


def picked(recording: Real, channels: tuple[int, ...]) -> Real:
    return recording[np.subtract(channels, 1)]


def item(items: list[Any], index: int) -> Any:
    return items[index]


def during(samples: Real, active: tuple[float, float]) -> Real:
    start, end = (round(seconds * SAMPLE_RATE) for seconds in active)
    if start >= len(samples):
        raise InputError(f"the active span starts at {active[0]} s, after the audio has ended")
    return samples[start : max(end, start + 1)]


def both_steerings(steerings: list[Complex]) -> Complex:
    return np.stack(steerings, axis=1)


def one_of_two(found: dict[str, Any], own: int) -> dict[str, Any]:
    return found | {key: found[key][:, own] for key in ("weights", "white_noise_gain_db")}


def live(by_channel: Real, faults: Faults) -> Real:
    return np.delete(by_channel, [index for index, _ in faults], axis=0) if faults else by_channel


def channel(recording: Real, number: int) -> Real:
    samples: Real = recording[number - 1]
    return samples


def analyse(bank: FilterBank, samples: Real) -> Complex:
    return bank.analyse(samples)


def sounding(bank: FilterBank, samples: Real, subbands: Complex) -> Complex:
    """The frames to adapt on: zero padding at either end would pass for the noise."""
    heard = samples.any(axis=0)
    frames = bank.frames_between(int(heard.argmax()), len(heard) - int(heard[::-1].argmax()))
    return np.ascontiguousarray(subbands[..., frames])


def checked_audio(returned: object) -> Real:
    if (samples := np.asarray(returned)).ndim != 1 or not samples.size:
        raise InputError(f"an enhancer returns one channel, not the shape {samples.shape}")
    checked: Real = _checked(samples, samples.shape, "the enhancer's samples").astype(np.float32)
    return checked


def checked_subbands(returned: object, like: Complex) -> Complex:
    checked: Complex = _checked(returned, like.shape, "the dereverberated subbands")
    return checked.astype(np.complex64, copy=False)


def solution(
    found: Solution | Complex, subbands: Complex, steering: Complex | None
) -> dict[str, Any]:
    """A beamformer's answer, checked, with what is known about each band."""
    fields = found._asdict() if isinstance(found, Solution) else {"weights": found}
    shape = subbands.shape[:2] if steering is None else steering.shape
    weights = _checked(fields["weights"], shape, "the beamformer's weights")
    return fields | {
        "weights": weights.astype(np.complex128),
        "white_noise_gain_db": np.nan
        if steering is None
        else white_noise_gain_db(weights, steering),
    }


def weights_of(solution: dict[str, Any]) -> Complex:
    weights: Complex = solution["weights"]
    return weights


def synthesise(bank: FilterBank, output: Complex, gain: Real | None, like: Real) -> Real:
    if gain is not None:
        output = output * _checked(gain, output.shape, "the post-filter's gains")
    return bank.synthesise(output.astype(np.complex64, copy=False), like.shape[-1])


def _checked(returned: object, shape: tuple[int, ...], name: str) -> Any:
    array = np.asarray(returned)
    if array.shape != shape:
        raise InputError(f"{name} must have the shape {shape}, not {array.shape}")
    if not np.isfinite(array).all():
        raise InputError(f"{name} are not all finite")
    return array
