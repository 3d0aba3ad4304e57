"""Weighted prediction error dereverberation (Nakatani et al., 2010), for several channels."""

from typing import Any

import numpy as np
from scipy.linalg.blas import zherk
from scipy.linalg.lapack import zposv

from beambench.arrays import Complex, Integers, Real
from beambench.errors import InputError
from beambench.subband.lagged import (
    lagged_covariance,
    subtract_filtered,
    take_frames,
    whitened_planes,
)

MOST_UNKNOWNS = 1024  # taps × channels
_LEAST_POWER = 1e-10  # of the band's loudest frame
_HEAVY = 16  # frames
_LOADINGS = 1e-9, 1e-6, 1e-3, 1  # of the diagonal; the first that can be factorised


def wpe(subbands: Complex, taps: int = 8, delay: int = 3, iterations: int = 3) -> Complex:
    """`(bands, channels, frames)`, less what `taps` frames from `delay` back predict of it.

    Each frame counts by the inverse of the speech's power, which is first taken from the input
    and then from the output.
    """
    _, channels, frames = subbands.shape
    if min(taps, delay, iterations) < 1 or taps * channels > MOST_UNKNOWNS:
        raise InputError(
            f"WPE needs taps, delay and iterations from 1, and taps × channels to {MOST_UNKNOWNS}"
        )
    output = np.array(subbands, np.complex64, order="C")
    # With as many unknowns as frames, the filter would predict the speech away too.
    if (taps := min(taps, frames // (2 * channels), frames - delay)) > 0:
        delays = np.r_[0, delay : delay + taps]
        for band in output:
            _dereverberate(band, delays, iterations)
    return output


def _dereverberate(band: Complex, delays: Integers, iterations: int) -> None:
    """In place. Whitening the channels changes no prediction, and lets float32 do the sums."""
    planes, root = whitened_planes(band, delays[-1])
    observed, sounding = band.copy(), band.any(axis=0)
    power: Real = np.square(np.abs(band), dtype=float).sum(axis=0)
    for _ in range(iterations):
        relative = np.maximum(power / (float(power.max()) or 1), _LEAST_POWER)
        weights = np.divide(sounding, relative, dtype=np.float32)
        # The quietest frames outweigh the rest by more than float32 resolves.
        heavy = weights.argpartition(-min(_HEAVY, len(weights)))[-_HEAVY:]
        few = take_frames(planes, weights, delays, heavy)
        many = lagged_covariance(planes, weights, delays)
        filters = (root @ _predictor(many, few, len(band))).astype(np.complex64)
        power = subtract_filtered(observed, filters, planes, delays[1:], band)


def _predictor(many: Any, few: Any, channels: int) -> Complex:
    """The least-squares map to the first `channels` rows of Z from the rest."""
    level = float(many[channels, channels].real + many[-1, -1].real) or 1
    # BLAS sees the transposes, and so solves for the map's.
    products: Any = zherk(1, few.T, beta=1, c=many.T, trans=2, lower=True, overwrite_c=True)
    diagonal = np.einsum("ii->i", products)
    for loading in _LOADINGS:
        diagonal += loading * level
        past = products[channels:]
        _, solution, failed = zposv(past[:, channels:], past[:, :channels], lower=True)
        if not failed:
            return np.asarray(solution.T)
    return np.zeros((channels, len(products) - channels), complex)
