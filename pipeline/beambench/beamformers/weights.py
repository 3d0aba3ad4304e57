"""What a beamformer returns, and what is done with it."""

from typing import NamedTuple

import numpy as np

from beambench.arrays import Complex, Integers, Real


class Solution(NamedTuple):
    """Weights `(bands, channels)` found by iteration, with the effort and the gain per band."""

    weights: Complex
    iterations: Integers
    objective_gain: Real


def apply_weights(weights: Complex, subbands: Complex) -> Complex:
    """Y = wᴴX: `(bands, channels)` and `(bands, channels, frames)` → `(bands, frames)`."""
    # np.vecmat says the same, and takes twice as long.
    output: Complex = np.matvec(subbands.mT, weights.conj().astype(subbands.dtype))
    return output


def white_noise_gain_db(weights: Complex, steering: Complex) -> Real:
    """|wᴴd|² / ‖w‖² per band: low values mean a beamformer that amplifies sensor errors."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.abs(np.vecdot(weights, steering)) / np.linalg.norm(weights, axis=-1)
        decibels: Real = 20 * np.log10(ratio)
    return decibels
