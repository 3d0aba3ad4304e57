"""The paper's equations as they are written, in float64: the truth for tests and benchmarks."""

import numpy as np
from beambench.densities import spherical
from scipy.fft import dct
from scipy.linalg import null_space, toeplitz
from scipy.optimize import minimize
from scipy.signal import lfilter
from scipy.special import kve

FLOOR = 1e-6


def blocking_matrix(vector):
    """B with orthonormal columns and Bᴴ vector = 0."""
    return null_space(vector.conj()[None])


# Each criterion maps one band's output Y to J and ∂J/∂Y*.


def gg_magnitude(y, p, dimensions=2):
    power = np.mean(np.abs(y) ** 2)
    floored = np.abs(y) ** 2 + FLOOR * power
    raised = floored ** (p / 2)
    moment, slope = np.mean(raised), raised / floored
    by_y = 1 / power - dimensions / 2 / moment * (slope + FLOOR * np.mean(slope))
    return np.log(power) - dimensions / p * np.log(moment), by_y * y / len(y)


def gg_parts(y, p_real, p_imag):
    power = np.mean(np.abs(y) ** 2)
    value, by_y = np.log(power), y / power
    for part, unit, p in (y.real, 1, p_real), (y.imag, 1j, p_imag):
        floored = part**2 + FLOOR * power
        raised = floored ** (p / 2)
        moment, slope = np.mean(raised), raised / floored
        value -= np.log(moment) / p
        by_y = by_y - (slope * part * unit + FLOOR * np.mean(slope) * y) / (2 * moment)
    return value, by_y / len(y)


def gamma_by_bessel(s):
    """log p and its slope at s = |y|², for unit variance."""
    z = np.sqrt(3 * s / 8)
    a, b = kve(0.25, z), kve(0.75, z)
    total = a**2 + b**2
    by_z = -(4 * a * b + (a**2 + 3 * b**2) / (2 * z)) / total
    return np.log(3 / (8 * np.sqrt(2) * np.pi**2) * total) - 2 * z, by_z * z / (2 * s)


def gamma(y, density=gamma_by_bessel):
    power = np.mean(np.abs(y) ** 2)
    s = np.abs(y) ** 2 / power
    value, slope = density(s + FLOOR)
    return np.mean(value), (slope - np.mean(slope * s)) * y / power / len(y)


def mutual_information(density, y):
    """Of two outputs `(2, frames)`, as the mean log-ratio of joint and marginal densities."""
    sigma = y @ y.conj().T / y.shape[1]
    s = np.einsum("it,ij,jt->t", y.conj(), np.linalg.inv(sigma), y).real
    joint = spherical.log_bivariate(density, s + FLOOR) - np.log(np.linalg.det(sigma).real)
    powers = sigma.diagonal().real[:, None]
    marginals = spherical.log_univariate(density, np.abs(y) ** 2 / powers + FLOOR) - np.log(powers)
    return np.mean(joint - marginals.sum(axis=0))


def canceller_cost(criterion, x, d, alpha):
    """−(18) and its gradient for one band, over the real and imaginary parts of w_a."""
    upper, lower = (d / len(d)).conj() @ x, blocking_matrix(d).conj().T @ x

    def cost(parts):
        active = parts.view(complex)
        value, by_y = criterion(upper - active.conj() @ lower)
        by_active = -lower @ by_y.conj() - alpha * active
        return alpha * parts @ parts - value, -2 * by_active.view(float)

    return cost


def solve_with_scipy(criterion, x, d, alpha, **options):
    """One band's weights, by SciPy's conjugate gradients from w_a = 0."""
    cost = canceller_cost(criterion, x.astype(complex), d, alpha)
    found = minimize(cost, np.zeros(2 * len(d) - 2), jac=True, method="CG", options=options)
    return d / len(d) - blocking_matrix(d) @ found.x.view(complex)


def objective_gain(criterion, x, d, alpha, weights):
    """(18) at `weights`, less its value at delay-and-sum."""
    x, quiescent = x.astype(complex), d / len(d)
    penalty = alpha * np.sum(np.abs(weights - quiescent) ** 2)
    return criterion(weights.conj() @ x)[0] - penalty - criterion(quiescent.conj() @ x)[0]


def warped_mvdr_cepstra(samples, warp=0.4595, order=30, count=20, points=128):
    """A frame at a time: the chain of all-pass sections, then 1 / (vᴴR⁻¹v) and its DCT."""
    emphasised = lfilter([1, -0.97], 1, samples.astype(float))
    emphasised /= np.sqrt(np.mean(emphasised**2))
    window, lags = np.hamming(320), np.arange(order + 1)
    white_floor = 1e-5 * (window @ window) * (-warp) ** lags
    v = np.exp(1j * np.outer(lags, np.pi * (np.arange(points) + 0.5) / points))
    rows = []
    for first in range(0, len(samples) - 319, 160):
        frame = delayed = window * emphasised[first : first + 320]
        correlation = []
        for _ in lags:
            correlation.append(frame @ delayed)
            delayed = lfilter([-warp, 1], [1, -warp], delayed)
        inverse = np.linalg.inv(toeplitz(correlation + white_floor))
        envelope = 1 / np.sum(v.conj() * (inverse @ v), axis=0).real
        rows.append(dct(np.log(envelope))[:count] / (2 * points))
    return np.array(rows)
