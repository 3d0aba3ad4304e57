"""pyroomacoustics' AuxIVA, as a peer. The positions name its two outputs, and may start it."""

from typing import Literal

import numpy as np

from beambench.arrays import Complex
from beambench.beamformers.delay_and_sum import delay_and_sum


def auxiva(
    subbands: Complex,
    steering: Complex,
    iterations: int = 10,
    model: Literal["laplace", "gauss"] = "gauss",
    steered_start: bool = True,
) -> Complex:
    """`(bands, 2, channels)`. Each output is scaled to fit delay-and-sum towards its speaker."""
    import pyroomacoustics as pra

    white, root = _whitened(subbands)
    steered, plain = delay_and_sum(steering).conj(), np.eye(*steering.shape[1:])
    start = steered + 1e-3 * plain if steered_start else plain  # at 0 Hz the two beams are one
    options = {"model": model, "W0": start @ root, "proj_back": False, "return_filters": True}
    outputs, demixing = pra.bss.auxiva(white.transpose(2, 0, 1), 2, iterations, **options)
    outputs, beams = outputs.transpose(1, 2, 0), steered @ root @ white
    powers = np.vecdot(outputs, outputs).real[:, None]
    fits = beams @ outputs.mT.conj() / powers
    shares = np.mean(np.abs(fits) ** 2 * powers / np.vecdot(beams, beams).real[..., None], axis=0)
    order = [0, 1] if np.trace(shares) >= np.trace(shares[::-1]) else [1, 0]
    weights: Complex = fits[:, [0, 1], order, None] * demixing[:, order] @ np.linalg.inv(root)
    return weights.conj()


def _whitened(subbands: Complex) -> tuple[Complex, Complex]:
    """Orthonormal channels, and the matrices that take them back, up to a gain.

    pyroomacoustics holds every frame's outer product at once. Whitening changes none of its
    outputs, and lets it do so in float32.
    """
    _, channels, count = subbands.shape
    level = float(np.linalg.norm(subbands)) / subbands.size**0.5 or 1
    # Faint noise keeps the matrices regular on silence. Frames of it alone are for short input
    # only, since the source models count each frame alike, however faint.
    frames = np.pad(subbands.astype(complex), [(0, 0), (0, 0), (0, max(2 * channels - count, 0))])
    frames += 1e-7 * level * np.random.default_rng(0).standard_normal(frames.shape)
    white, triangle = np.linalg.qr(frames.mT)
    return white.mT.astype(np.complex64), triangle.mT
