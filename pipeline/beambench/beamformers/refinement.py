"""The beamformer of `best`, which learns the speech's power from a simpler one's output."""

from functools import partial

import numpy as np
from scipy.ndimage import uniform_filter

from beambench.arrays import Complex
from beambench.beamformers.gev import least_noise
from beambench.beamformers.weights import Solution, apply_weights
from beambench.subband.covariance import covariance, mean_diagonal

_NEIGHBOURS = 3, 3  # the bands and frames over which the power is averaged
_QUIET_SHARE = 0.2  # of the frames; their loudest is the floor of the power
_LOADING = 2e-6  # of the mean diagonal: what float32 sums resolve


def refined(subbands: Complex, start: Complex | Solution, iterations: int = 2) -> Complex:
    """Weights that keep the response of `start` to the speaker, with less of all else.

    The covariance with each frame weighted by the inverse of the output's power is that of the
    noise and the reverberation. Against it, the speaker's transfer function is the principal
    generalised eigenvector, and so needs no position. With a separator as `start`, each speaker
    is refined in turn, and the other counts as noise.
    """
    weights = start.weights if isinstance(start, Solution) else start
    refine = partial(_for_one_speaker, subbands, covariance(subbands), iterations)
    if weights.ndim == 2:
        return refine(weights)
    return np.stack([refine(own) for own in weights.swapaxes(0, 1)], axis=1)


def _for_one_speaker(
    subbands: Complex, whole: Complex, iterations: int, weights: Complex
) -> Complex:
    channels, frames = subbands.shape[1:]
    for _ in range(iterations if frames > 4 * channels else 0):
        power = uniform_filter(np.abs(apply_weights(weights, subbands)) ** 2, _NEIGHBOURS).clip(0)
        power /= power.mean(axis=1, keepdims=True) + np.float32(1e-30)
        floor = np.quantile(power, _QUIET_SHARE, axis=1, method="nearest", keepdims=True)
        rest = covariance(subbands, 1 / np.maximum(power, np.maximum(floor, 1e-4)))
        rest += (_LOADING * mean_diagonal(rest) + 1e-30) * np.eye(channels)
        weights = least_noise(whole, rest, weights)
    return weights
