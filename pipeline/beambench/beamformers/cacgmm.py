"""Mask-based MVDR, as in the CHiME front ends. It needs neither a position nor the geometry.

The masks come from a mixture of two complex angular central Gaussians (Ito et al., 2016).
"""

import numpy as np
from scipy.special import expit

from beambench.arrays import Complex, Real
from beambench.subband.covariance import covariance, mean_diagonal, whitened_power

_LOADING = 1e-6  # of the mean diagonal: what float32 sums resolve
_TINY = 1e-10
_SUREST = 1e-3  # the least share of either class, so that a frame can change sides


def cacgmm_mvdr(
    subbands: Complex,
    frame_rate: float,
    iterations: int = 10,
    noise_seconds: float = 0.25,
    shared_priors: bool = False,
) -> Complex:
    """The speaker must be silent in the first and last `noise_seconds`."""
    silent = min(max(1, round(noise_seconds * frame_rate)), subbands.shape[-1] // 4)
    mask = speech_mask(subbands, silent, iterations, shared_priors)
    return souden_mvdr(covariance(subbands, mask), _regular(covariance(subbands, 1 - mask)))


def speech_mask(subbands: Complex, silent: int, iterations: int, shared_priors: bool) -> Real:
    """The posterior of speech, `(bands, frames)`. It is 0 in `silent` frames at each end.

    The classes' priors are those of the frame, shared by all bands, or else those of the band.
    """
    bands, channels, frames = subbands.shape
    allowed = np.zeros(frames, np.float32)
    allowed[silent : frames - silent] = 1
    mask = np.tile(allowed * (1 - _SUREST), (bands, 1))
    identity = np.tile(np.eye(channels, dtype=complex), (bands, 1, 1))
    forms = [whitened_power(subbands, identity) + _TINY] * 2
    for _ in range(iterations):
        # The level of a frame cancels between the classes, so the vectors need no normalising.
        shares = zip((mask, 1 - mask), forms, strict=True)
        shapes = [_regular(covariance(subbands, share / form)) for share, form in shares]
        forms = [whitened_power(subbands, shape) + _TINY for shape in shapes]
        speech, noise = (np.linalg.slogdet(shape).logabsdet.astype(np.float32) for shape in shapes)
        prior = mask.mean(axis=0 if shared_priors else 1, keepdims=True).clip(_SUREST, 1 - _SUREST)
        evidence = channels * np.log(forms[1] / forms[0]) + (noise - speech)[:, None]
        mask = allowed * expit(evidence + np.log(prior / (1 - prior)))
    return mask


def souden_mvdr(speech: Complex, noise: Complex) -> Complex:
    """Φ_n⁻¹Φ_s for the reference channel of the best SNR, with blind analytic normalisation."""
    ratio = np.linalg.solve(noise, speech)
    filters = (ratio / (np.trace(ratio, axis1=1, axis2=2).real[:, None, None] + _TINY)).mT

    def passed(matrices: Complex) -> Real:
        power: Real = np.vecdot(filters, filters @ matrices.mT).real.sum(axis=0)
        return power + _TINY

    weights = filters[:, np.argmax(passed(speech) / passed(noise))]
    heard = np.matvec(noise, weights)
    gain = np.linalg.norm(heard, axis=1) / (np.vecdot(weights, heard).real + _TINY**3)
    normalised: Complex = weights * gain[:, None] / np.sqrt(weights.shape[1])
    return normalised


def _regular(matrices: Complex) -> Complex:
    """At unit mean diagonal, and positive definite."""
    return matrices / (mean_diagonal(matrices) + _TINY**3) + _LOADING * np.eye(matrices.shape[-1])
