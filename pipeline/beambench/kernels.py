"""Numba compilation, and the float32 logarithm and power that let its loops vectorise."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from platformdirs import user_cache_path

from beambench.code_version import code_version

f32 = np.float32

# Sums may be reordered, but NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz", "afn"}


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile `function` on first use, and keep the result in the user's cache."""
    # Numba notices edits to the function's own file alone, so the folder covers those it calls.
    folder = user_cache_path("beambench") / "kernels" / code_version(function.__module__)
    config: Any = numba.config
    default, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        compiler = numba.njit(cache=True, nogil=True, fastmath=_FAST_MATH, error_model="numpy")
        return cast("F", compiler(function))
    finally:
        config.CACHE_DIR = default


def inlined[F: Callable[..., Any]](function: F) -> F:
    """Compile `function` into the kernels that call it.

    One kernel never calls another: that call would reach differently optimised code when it is
    fresh and when it is cached, and so round differently.
    """
    compiler = numba.njit(forceinline=True, fastmath=_FAST_MATH, error_model="numpy")
    return cast("F", compiler(function))


def fit_polynomial(
    function: Callable[[Any], Any], degree: int, domain: tuple[float, float]
) -> tuple[f32, ...]:
    """Coefficients for `polynomial`, close to the least worst error on `domain`."""
    best = np.polynomial.Chebyshev.interpolate(function, degree, domain)
    return tuple(f32(c) for c in best.convert(kind=np.polynomial.Polynomial).coef)


_LOG2_OVER_X = fit_polynomial(lambda x: np.log2(1 + x) / x, 5, (0.5**0.5 - 1, 2**0.5 - 1))
_EXP2 = fit_polynomial(np.exp2, 4, (-0.5, 0.5))
_ROOT_HALF_BITS = int(f32(0.5**0.5).view(np.int32))


@inlined
def polynomial(coefficients: tuple[f32, ...], x: f32) -> f32:
    """Horner's rule, constant term first."""
    total = f32(0)
    for coefficient in coefficients[::-1]:
        total = total * x + coefficient
    return total


@inlined
def log2(x: f32) -> f32:
    """log₂ of a positive normal number, to 1e-5."""
    bits = f32(x).view(np.int32)
    exponent = np.int32(bits - _ROOT_HALF_BITS) >> 23
    offset = np.int32(bits - (exponent << 23)).view(f32) - f32(1)
    return f32(np.int32(exponent)) + offset * polynomial(_LOG2_OVER_X, offset)


@inlined
def exp2(x: f32) -> f32:
    """2ˣ for |x| < 126, to 1e-5 of its value."""
    whole = np.rint(x)
    bits = f32(polynomial(_EXP2, x - whole)).view(np.int32)
    return np.int32(bits + (np.int32(whole) << 23)).view(f32)
