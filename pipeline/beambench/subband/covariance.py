"""Spatial covariance matrices, `(bands, channels, channels)`."""

import numpy as np

from beambench.arrays import Complex, Real
from beambench.kernels import f32, kernel
from beambench.subband.planes import combine, unpack, weighted_covariance

_LEAST_LOADING = 1e-6  # keeps a matrix of float32 sums positive definite


def covariance(subbands: Complex, weights: Real | None = None) -> Complex:
    """The mean of XXᴴ, or its sum by `weights` `(bands, frames)`, with bands at unit power."""
    bands, _, frames = subbands.shape
    by_frame = np.full((bands, frames), 1 / frames, f32) if weights is None else weights
    single = subbands.astype(np.complex64, copy=False)
    return _lifted(_covariances(single, np.ascontiguousarray(by_frame, f32)))


def whitened_power(subbands: Complex, matrices: Complex) -> Real:
    """XᴴΦ⁻¹X, `(bands, frames)`, for each band brought to unit power."""
    filters = np.linalg.inv(np.linalg.cholesky(matrices)).conj()
    return _summed_powers(subbands.astype(np.complex64, copy=False), filters)


def noise_covariance(
    subbands: Complex, frame_rate: float, seconds: float | None, loading: float
) -> Complex:
    """The covariance of the first and last `seconds`, or of all frames for None.

    The diagonal is raised by `loading` times the band's mean power.
    """
    edge = subbands.shape[-1] if seconds is None else max(1, round(seconds * frame_rate))
    if 2 * edge < subbands.shape[-1]:
        subbands = np.concatenate([subbands[..., :edge], subbands[..., -edge:]], axis=-1)
    return covariance(subbands) + max(loading, _LEAST_LOADING) * np.eye(subbands.shape[1])


def mean_diagonal(matrices: Complex) -> Real:
    """`(bands, 1, 1)`, the scale against which a loading is given."""
    level: Real = np.trace(matrices, axis1=1, axis2=2).real[:, None, None] / matrices.shape[-1]
    return level


def _lifted(matrices: Complex) -> Complex:
    """Positive definite under any loading from `_LEAST_LOADING` of the mean diagonal.

    With many frames or channels, the rounding of float32 sums can exceed that.
    """
    identity, level = np.eye(matrices.shape[-1]), mean_diagonal(matrices)
    try:
        np.linalg.cholesky(matrices + (_LEAST_LOADING / 2 * level + 1e-60) * identity)
    except np.linalg.LinAlgError:
        matrices -= np.linalg.eigvalsh(matrices)[:, :1, None].clip(max=0) * identity
    return matrices


@kernel
def _covariances(subbands: Complex, weights: Real) -> Complex:
    bands, channels, frames = subbands.shape
    matrices = np.zeros((bands, channels, channels), np.complex128)
    planes = np.empty((2, channels, frames), f32)
    for band in range(bands):
        if unpack(subbands[band], planes):
            weighted_covariance(planes, weights[band], matrices[band])
    return matrices


@kernel
def _summed_powers(subbands: Complex, filters: Complex) -> Real:
    bands, channels, frames = subbands.shape
    powers = np.zeros((bands, frames), f32)
    planes, output = np.empty((2, channels, frames), f32), np.empty((2, frames), f32)
    real, imag = output[0], output[1]
    for band in range(bands):
        if unpack(subbands[band], planes):
            power = powers[band]
            for row in range(channels):
                combine(planes, filters[band, row], output)
                for t in range(frames):
                    power[t] += real[t] * real[t] + imag[t] * imag[t]
    return powers
