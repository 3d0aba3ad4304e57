"""MVDR against torchaudio's, and GEV against SpeechBrain's."""

from functools import partial

import numpy as np
import torch
from beambench.beamformers.gev import gev
from beambench.beamformers.mvdr import mvdr
from beambench.beamformers.weights import apply_weights
from beambench.subband.steering import near_field
from material import BANK, circle, in_room
from speechbrain.processing.multi_mic import Gev
from torchaudio import functional

from benchmarks.measuring import fastest, speech

EDGE = round(0.1 * BANK.frame_rate)


def ours(beamformer, subbands, steering):
    return apply_weights(beamformer(subbands, steering, BANK.frame_rate), subbands)


def noise_of(spectra):
    noise = functional.psd(torch.cat([spectra[..., :EDGE], spectra[..., -EDGE:]], -1))
    level = noise.diagonal(dim1=1, dim2=2).real.mean(1)[:, None, None]
    return noise + 0.01 * level * torch.eye(len(spectra))


def torchaudios(spectra, steering):
    weights = functional.mvdr_weights_rtf(steering, noise_of(spectra), diagonal_loading=False)
    return functional.apply_beamforming(weights, spectra).numpy()


def speechbrains(spectra):
    """Its own covariances repeat each matrix for every frame, so torchaudio's serve.

    It applies vᵀ in place of vᴴ, so it gets their conjugates.
    """
    rows, columns = torch.triu_indices(len(spectra), len(spectra))
    whole, noise = (
        torch.view_as_real(matrix[:, columns, rows]).mT[None, None]
        for matrix in (functional.psd(spectra), noise_of(spectra))
    )
    frames = torch.view_as_real(spectra).permute(2, 1, 3, 0)[None]
    output = Gev._gev(frames, whole, noise)[0, ..., 0].transpose(0, 1)
    return torch.view_as_complex(output.contiguous()).numpy()


def our_chain(recording, steering):
    return BANK.synthesise(ours(mvdr, BANK.analyse(recording), steering), recording.shape[1])


def torchaudios_chain(recording, steering):
    frames = {"n_fft": 256, "hop_length": 128, "window": torch.hann_window(256)}
    spectra = torch.stft(torch.from_numpy(recording), **frames, return_complex=True)
    return torch.istft(torch.from_numpy(torchaudios(spectra, steering)), **frames)


def coherence(first, second):
    """In the median band: 1 if the outputs differ by a gain alone."""
    sizes = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    return np.median(np.abs(np.vecdot(first, second)) / sizes)


def rows(root):
    torch.set_num_threads(1)
    for seconds, channels in (10, 8), (1, 8), (60, 8), (10, 2), (10, 32):
        recording, position = in_room(speech(root, seconds), 0, channels)
        subbands = BANK.analyse(recording)
        steering = near_field(BANK.frequencies, circle(channels), position)
        spectra = torch.from_numpy(subbands).transpose(0, 1)
        single = torch.from_numpy(steering).cfloat()
        row = {"Input": f"{seconds} s, {channels} channels"}
        for name, own, peer in (
            ("MVDR", mvdr, partial(torchaudios, spectra, single)),
            ("GEV", gev, partial(speechbrains, spectra)),
        ):
            own = partial(ours, own, subbands, steering)
            our_time, their_time = fastest(own, peer, repeats=3)
            row[name] = f"{their_time / our_time:.1f}×"
            row[f"{name}, coherence"] = f"{coherence(own(), peer()):.4f}"
        chains = (
            partial(our_chain, recording, steering),
            partial(torchaudios_chain, recording, single),
        )
        our_time, their_time = fastest(*chains)
        yield row | {"MVDR, audio to audio": f"{their_time / our_time:.1f}×"}
