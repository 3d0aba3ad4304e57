"""Two speakers at once: a sidelobe canceller for each, adapted together.

From Kumatani et al., "Adaptive Beamforming with a Minimum Mutual Information Criterion".
`steering` and the weights are `(bands, 2, channels)`.
"""

import numpy as np

from beambench.arrays import Complex, Real
from beambench.beamformers import contrasts
from beambench.beamformers.conjugate_gradients import maximise
from beambench.beamformers.delay_and_sum import quiescent_at_edges
from beambench.beamformers.weights import Solution
from beambench.densities.spherical import Density, tables
from beambench.errors import InputError
from beambench.subband.covariance import covariance, mean_diagonal

ALPHA = 0.2
LOADING = 0.01
_TOLERANCE = 1e-3
_SECOND_ORDER_TOLERANCE = 1e-5  # these iterations cost next to nothing


def null_steering(
    steering: Complex, loading: float = LOADING, noise: Real | None = None
) -> Complex:
    """w_q: unit gain towards each speaker, and a null towards the other.

    `loading` lets the null go where the two cannot be told apart, as at low frequencies.
    Of such weights, these pass the least of the covariance `noise`, or of white noise for None.
    """
    if not loading > 0:
        raise InputError("null steering needs a loading above 0")
    beams = steering if noise is None else np.linalg.solve(noise, steering.mT).mT
    overlap = beams @ steering.mT.conj()
    weights = np.linalg.solve(overlap + loading * mean_diagonal(overlap) * np.eye(2), beams)
    return quiescent_at_edges(weights / np.vecdot(steering, weights)[..., None], steering)


def gss(
    subbands: Complex, steering: Complex, alpha: float = ALPHA, loading: float = LOADING
) -> Solution:
    """Parra and Alvino's geometric source separation: the least |mean Y₁Y₂*|², at unit power."""
    problem = np.zeros((1, 0)), _second_order(subbands), steering, null_steering(steering, loading)
    return maximise(contrasts.UNCORRELATEDNESS, *problem, alpha, _SECOND_ORDER_TOLERANCE**1.5)


def mmi(
    subbands: Complex,
    steering: Complex,
    density: Density,
    alpha: float = ALPHA,
    loading: float = LOADING,
    noise: Real | None = None,
) -> Solution:
    """The least mutual information. Super-Gaussian densities start from the Gaussian's solution."""
    quiescent, contrast = null_steering(steering, loading, noise), contrasts.INDEPENDENCE
    problem = tables("gaussian")[None], _second_order(subbands), steering, quiescent
    first = maximise(contrast, *problem, alpha, _SECOND_ORDER_TOLERANCE)
    if density == "gaussian":
        return first
    problem = tables(density)[None], subbands, steering, quiescent
    return maximise(contrast, *problem, alpha, _TOLERANCE, start=first.weights)


def _second_order(subbands: Complex) -> Complex:
    """As many frames as channels, with the covariance of all frames."""
    channels = subbands.shape[1]
    root = np.linalg.cholesky(covariance(subbands) + 2e-6 * np.eye(channels))
    return np.fft.fft(root)  # which evens out the frames' levels
