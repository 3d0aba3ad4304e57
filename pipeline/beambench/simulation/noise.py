"""Stationary pink noise at the microphones, `(channels, samples)`, of unit mean power."""

from functools import lru_cache

import numpy as np
from scipy import fft

from beambench.arrays import SAMPLE_RATE, Complex, Real
from beambench.subband.steering import diffuse_coherence

# Flat below this, or most of the power would lie in a rumble that depends on the duration.
PINK_CORNER_HZ = 50
_COHERENCE_STEPS = 2048


def diffuse_noise(microphones: Real, count: int, random: np.random.Generator) -> Real:
    """Spherically isotropic noise: independent sources, mixed by the root of its coherence."""
    channels = len(microphones)
    size = 2 * _COHERENCE_STEPS * fft.next_fast_len(-(-count // (2 * _COHERENCE_STEPS)))
    sources = _pink_spectra(channels, size, random).reshape(channels, _COHERENCE_STEPS, -1)
    mixed = _coherence_roots(tuple(map(tuple, microphones))) @ sources.swapaxes(0, 1)
    return _to_samples(mixed.swapaxes(0, 1).reshape(channels, -1), size, count)


def point_noise(response: Real, count: int, random: np.random.Generator) -> Real:
    """One source, heard through `response`, that has always been on."""
    size = 2 * fft.next_fast_len(max(count, response.shape[1]) // 2 + 1)
    spectra = fft.rfft(response, size)[:, :-1] * _pink_spectra(1, size, random)
    return _to_samples(spectra, size, count)


@lru_cache(maxsize=2)
def _coherence_roots(microphones: tuple[tuple[float, ...], ...]) -> Complex:
    centres = (np.arange(_COHERENCE_STEPS) + 0.5) * SAMPLE_RATE / (2 * _COHERENCE_STEPS)
    values, vectors = np.linalg.eigh(diffuse_coherence(centres, np.array(microphones)))
    roots: Real = (vectors * np.sqrt(values.clip(0))[:, None]) @ vectors.mT
    return roots.astype(np.complex64)


def _pink_spectra(sources: int, size: int, random: np.random.Generator) -> Complex:
    frequencies = fft.rfftfreq(size, 1 / SAMPLE_RATE)[:-1]
    white = random.standard_normal((sources, size), np.float32).view(np.complex64)
    return white / np.sqrt(np.maximum(frequencies, PINK_CORNER_HZ), dtype=np.float32)


def _to_samples(spectra: Complex, size: int, count: int) -> Real:
    samples = fft.irfft(spectra, size)[:, :count]
    scaled: Real = samples / np.sqrt(np.mean(samples**2))
    return scaled
