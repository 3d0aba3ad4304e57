"""Kernels on Z, which stacks a band's channels at each of some rising `delays`.

Z is never formed. The band comes as `planes`, which `whitened_planes` makes.
"""

import numpy as np

from beambench.arrays import Complex, Integers, Real
from beambench.kernels import f32, inlined, kernel

_SPAN = 1056  # frames at a time, which stay in the cache; no power of 2, so that rows do not alias
_TOGETHER = 5  # sums of one product, which stay in its registers
_ROUND = 32  # loops over a multiple of this many frames are vectorised to their end
_LEAST_EXTENT = 1e-12  # of the band's power: directions that are weaker hold only rounding


@kernel
def whitened_planes(band: Complex, reach: int) -> tuple[Real, Complex]:
    """The real and imaginary parts of L⁻¹·band after `reach` zeros, and L: LLᴴ = band·bandᴴ."""
    channels, frames = band.shape
    precise = np.empty((2, channels, frames))
    root = np.zeros((channels, channels), np.complex128)
    planes = np.zeros((2, channels, reach + frames + _ROUND), f32)
    energy = 1e-60
    for i in range(channels):
        a, b = precise[0, i], precise[1, i]
        for t in range(frames):
            a[t], b[t] = band[i, t].real, band[i, t].imag
            energy += a[t] * a[t] + b[t] * b[t]
    for i in range(channels):  # Gram and Schmidt
        a, b = precise[0, i], precise[1, i]
        for j in range(i):
            c, d = precise[0, j], precise[1, j]
            real = imag = 0.0
            for t in range(frames):
                real += a[t] * c[t] + b[t] * d[t]
                imag += b[t] * c[t] - a[t] * d[t]
            root[i, j] = complex(real, imag)
            for t in range(frames):
                a[t] -= real * c[t] - imag * d[t]
                b[t] -= real * d[t] + imag * c[t]
        left = _LEAST_EXTENT * energy
        for t in range(frames):
            left += a[t] * a[t] + b[t] * b[t]
        root[i, i], scale = np.sqrt(left), 1 / np.sqrt(left)
        for part in range(2):
            source, target = precise[part, i], planes[part, i, reach:]
            for t in range(frames):
                source[t] *= scale
                target[t] = source[t]
    return planes, root


@kernel
def subtract_filtered(
    band: Complex, filters: Complex, planes: Real, delays: Integers, output: Complex
) -> Real:
    """Fill `output` with `band` less `filters` times Z. Returns its power by frame."""
    channels, frames = band.shape
    power = np.zeros(frames)
    sums = np.empty((4, _SPAN), f32)
    u_real, u_imag, v_real, v_imag = sums[0], sums[1], sums[2], sums[3]
    # Two outputs of two rows of Z a pass. An odd one out pairs with itself.
    for first in range(0, frames, _SPAN):
        length = min(_SPAN, frames - first)
        for u in range(0, channels, 2):
            v = min(u + 1, channels - 1)
            sums[:] = 0
            for copy, delay in enumerate(delays):
                start = delays[-1] + first - delay
                for i in range(0, channels, 2):
                    j = min(i + 1, channels - 1)
                    a, b = planes[0, i, start:], planes[1, i, start:]
                    c, d = planes[0, j, start:], planes[1, j, start:]
                    of_u, of_v = filters[u, copy * channels :], filters[v, copy * channels :]
                    p, q, r, s = of_u[i], of_u[j] * f32(j - i), of_v[i], of_v[j] * f32(j - i)
                    for t in range(_rounded_up(length)):
                        at, bt, ct, dt = a[t], b[t], c[t], d[t]
                        u_real[t] += p.real * at - p.imag * bt + q.real * ct - q.imag * dt
                        u_imag[t] += p.real * bt + p.imag * at + q.real * dt + q.imag * ct
                        v_real[t] += r.real * at - r.imag * bt + s.real * ct - s.imag * dt
                        v_imag[t] += r.real * bt + r.imag * at + s.real * dt + s.imag * ct
            for n in range(v - u + 1):
                source, target, total = band[u + n, first:], output[u + n, first:], power[first:]
                reals, imags = sums[2 * n], sums[2 * n + 1]
                for t in range(length):
                    real, imag = source[t].real - reals[t], source[t].imag - imags[t]
                    target[t] = complex(real, imag)
                    total[t] += np.float64(real) * real + np.float64(imag) * imag
    return power


@kernel
def take_frames(planes: Real, weights: Real, delays: Integers, frames: Integers) -> Complex:
    """Those columns of √weights·Z, in float64. Their weights are then set to 0."""
    channels = planes.shape[1]
    taken = np.empty((len(delays) * channels, len(frames)), np.complex128)
    for column, frame in enumerate(frames):
        scale, weights[frame] = np.sqrt(np.float64(weights[frame])), 0
        for copy, delay in enumerate(delays):
            for i in range(channels):
                t = delays[-1] + frame - delay
                taken[copy * channels + i, column] = scale * complex(
                    planes[0, i, t], planes[1, i, t]
                )
    return taken


@kernel
def lagged_covariance(planes: Real, weights: Real, delays: Integers) -> Complex:
    """The upper triangle of Σ weights·ZZᴴ, but for the first copy's own block.

    Copies that are equally far apart have the same products X_i(t)·X_j*(t − lag), under shifted
    weights. Forming each product once saves a fifth of the operations of a matrix product.
    """
    reach, frames = delays[-1], len(weights)
    size = len(delays) * planes.shape[1]
    sums = np.zeros((size, size), np.complex128)
    copy_at = np.full(2 * reach + 1, -1)
    copy_at[delays] = np.arange(len(delays))
    shifted = np.empty((len(delays), _SPAN), f32)
    for first in range(0, frames, _SPAN):
        length = _rounded_up(min(_SPAN, frames - first))
        shifted[:] = 0
        for copy, delay in enumerate(delays):
            source, target = weights[first + delay :], shifted[copy]
            for t in range(min(length, len(source))):
                target[t] = source[t]
        for lag in range(reach + 1):
            partners = copy_at[delays + lag]
            copies = np.flatnonzero(partners > 0)
            for start in range(0, len(copies), _TOGETHER):
                some = copies[start : start + _TOGETHER]
                job = planes, reach + first, lag, length, shifted, some, partners, sums
                # A constant count lets the compiler drop the sums that are not wanted.
                match len(some):
                    case 1:
                        _add_products(1, *job)
                    case 2:
                        _add_products(2, *job)
                    case 3:
                        _add_products(3, *job)
                    case 4:
                        _add_products(4, *job)
                    case _:
                        _add_products(5, *job)
    return sums


@inlined
def _rounded_up(frames: int) -> int:
    return -(-frames // _ROUND) * _ROUND


@inlined
def _add_products(
    count: int,
    planes: Real,
    first: int,
    lag: int,
    length: int,
    shifted: Real,
    copies: Integers,
    partners: Integers,
    sums: Complex,
) -> None:
    channels = planes.shape[1]
    w0, w1, w2 = shifted[copies[0]], shifted[copies[1 % count]], shifted[copies[2 % count]]
    w3, w4 = shifted[copies[3 % count]], shifted[copies[4 % count]]
    for i in range(channels):
        a, b = planes[0, i, first:], planes[1, i, first:]
        for j in range(0 if lag else i, channels):
            c, d = planes[0, j, first - lag :], planes[1, j, first - lag :]
            r0 = r1 = r2 = r3 = r4 = i0 = i1 = i2 = i3 = i4 = f32(0)
            for t in range(length):
                real, imag = a[t] * c[t] + b[t] * d[t], b[t] * c[t] - a[t] * d[t]
                r0, i0 = r0 + w0[t] * real, i0 + w0[t] * imag
                r1, i1 = r1 + w1[t] * real, i1 + w1[t] * imag
                r2, i2 = r2 + w2[t] * real, i2 + w2[t] * imag
                r3, i3 = r3 + w3[t] * real, i3 + w3[t] * imag
                r4, i4 = r4 + w4[t] * real, i4 + w4[t] * imag
            reals, imags = (r0, r1, r2, r3, r4), (i0, i1, i2, i3, i4)
            for n in range(count):
                row, column = copies[n] * channels + i, partners[copies[n]] * channels + j
                sums[row, column] += complex(reals[n], imags[n])
