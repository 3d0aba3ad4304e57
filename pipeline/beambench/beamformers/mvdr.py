"""Minimum-variance distortionless beamformers (34)."""

import numpy as np

from beambench.arrays import Complex, Real
from beambench.beamformers.delay_and_sum import quiescent_at_edges
from beambench.errors import InputError
from beambench.subband.covariance import noise_covariance
from beambench.subband.steering import diffuse_coherence


def mvdr(
    subbands: Complex,
    steering: Complex,
    frame_rate: float,
    loading: float = 0.01,
    noise_seconds: float | None = 0.1,
) -> Complex:
    """MVDR for the noise in the first and last `noise_seconds`. With Zelinski's filter, MMSE.

    None adapts on the whole utterance, which cancels the speech along with its reflections.
    """
    noise = noise_covariance(subbands, frame_rate, noise_seconds, loading)
    return _distortionless(noise, steering)


def superdirective(
    steering: Complex, frequencies: Real, microphones: Real, loading: float = 0.01
) -> Complex:
    """MVDR for diffuse noise."""
    return _distortionless(diffuse_covariance(frequencies, microphones, loading), steering)


def diffuse_covariance(frequencies: Real, microphones: Real, loading: float = 0.01) -> Real:
    """Of diffuse noise, plus uncorrelated noise of relative power `loading`."""
    if loading <= 0:
        raise InputError("the superdirective beamformer needs a loading above 0")
    return diffuse_coherence(frequencies, microphones) + loading * np.eye(len(microphones))


def _distortionless(noise: Complex | Real, steering: Complex) -> Complex:
    direction = np.linalg.solve(noise, steering[..., None])[..., 0]
    return quiescent_at_edges(direction / np.vecdot(steering, direction)[:, None], steering)
