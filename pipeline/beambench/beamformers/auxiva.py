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

    bands, channels, _ = subbands.shape
    level = float(np.linalg.norm(subbands)) / subbands.size**0.5 or 1
    # A few frames of faint noise keep its matrices regular on silence and on short input.
    faint = 1e-6 * np.random.default_rng(0).standard_normal((bands, channels, 2 * channels))
    frames = np.concatenate([subbands / level, faint], axis=-1)
    start = delay_and_sum(steering).conj()
    apart = start + 1e-3 * np.eye(*start.shape[1:])  # at 0 Hz the two beams are one
    options = {"model": model, "W0": apart if steered_start else None, "proj_back": False}
    _, demixing = pra.bss.auxiva(
        frames.transpose(2, 0, 1), 2, iterations, return_filters=True, **options
    )
    outputs, beams = demixing @ frames, start @ frames
    fits = beams @ outputs.mT.conj() / np.vecdot(outputs, outputs).real[:, None]
    explained = np.abs(fits) ** 2 * np.vecdot(outputs, outputs).real[:, None]
    shares = np.mean(explained / np.vecdot(beams, beams).real[..., None], axis=0)
    order = [0, 1] if np.trace(shares) >= np.trace(shares[::-1]) else [1, 0]
    weights: Complex = (fits[:, [0, 1], order, None] * demixing[:, order]).conj()
    return weights
