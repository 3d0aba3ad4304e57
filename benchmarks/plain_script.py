"""Table I as a researcher might write it in an afternoon, with a process for each core."""

import json
from functools import cache, partial
from multiprocessing import get_context

import jiwer
import literal
import numpy as np
import onnxruntime
import soundfile
from beambench.scoring.normalisers import normalise
from material import circle
from scipy.linalg import eigh
from scipy.signal import ShortTimeFFT, lfilter
from tokenizers import Tokenizer

from benchmarks.solver import CRITERIA

STFT = ShortTimeFFT.from_window("hann", 16000, 256, 128)
NEGENTROPIES = {"mn_gg1": "MN-GG(1)", "mn_gamma": "MN-Γ", "mn_gg2": "MN-GG(2)"}
SYSTEMS = "ds", "ds_pf", "mmse", "gev", *NEGENTROPIES, "sdm", "ctm"


@cache
def load(folder):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    encoder, decoder = (
        onnxruntime.InferenceSession(folder / f"onnx/{name}.onnx", options)
        for name in ("encoder_model", "decoder_model_merged")
    )
    return encoder, decoder, Tokenizer.from_file(str(folder / "tokenizer.json"))


def recognise(folder, samples):
    encoder, decoder, tokenizer = load(folder)
    (encoded,) = encoder.run(
        None, {"input_values": np.float32(samples * 0.05 / samples.std())[None]}
    )
    names = [node.name for node in decoder.get_inputs() if node.name.startswith("past")]
    past, tokens = dict.fromkeys(names, np.zeros((0, 8, 1, 52), np.float32)), [1]
    while tokens[-1] != 2 and len(tokens) < len(samples) / 16000 * 6.5 + 4:
        later = len(tokens) > 1
        now = {"input_ids": [tokens[-1:]], "use_cache_branch": [later]}
        logits, *present = decoder.run(None, now | past | {"encoder_hidden_states": encoded})
        past |= {n: v for n, v in zip(names, present, strict=True) if not later or "decoder" in n}
        tokens.append(int(logits[0, -1].argmax()))
    return tokenizer.decode(tokens)


def beamform(system, band, x, d, options):
    if system.startswith("ds") or band in {0, 128}:
        return d / len(d)
    if system in NEGENTROPIES:
        criterion = CRITERIA[NEGENTROPIES[system]][1](band)
        return literal.solve_with_scipy(criterion, x / np.std(x), d, 0.01, **options)
    noise = np.cov(np.hstack([x[:, :13], x[:, -13:]]))
    noise += 0.01 * noise.trace() / len(d) * np.eye(len(d))
    if system == "gev":
        v = eigh(np.cov(x), noise)[1][:, -1]
        return v * np.vdot(noise @ v, d / len(d))
    w = np.linalg.solve(noise, d)
    return w / np.vdot(d, w)


def enhance(system, samples, position, options):
    x, paths = STFT.stft(samples).swapaxes(0, 1), np.linalg.norm(circle() - position, axis=1)
    d = np.exp(-2j * np.pi * np.outer(STFT.f, paths - paths.mean()) / 343.74)
    y = np.array([beamform(system, k, x[k], d[k], options).conj() @ x[k] for k in range(129)])
    if system != "ds":
        aligned, (i, j) = x * d.conj()[..., None], np.triu_indices(8, 1)
        smooth = partial(lfilter, [0.4], [1, -0.6])
        cross = np.abs(smooth(np.mean(aligned[:, i] * aligned[:, j].conj(), axis=1)))
        y *= np.clip(cross / smooth(np.mean(np.abs(x) ** 2, axis=1)), 1e-4, 1)
    return STFT.istft(y, k1=samples.shape[1])


def hear(folder, model, options, system, line):
    samples = soundfile.read(folder / line["close_talk" if system == "ctm" else "audio"])[0].T
    if system != "ctm":
        enhanced = system != "sdm"
        samples = enhance(system, samples, line["position"], options) if enhanced else samples[0]
    return normalise(recognise(model, samples), "english")


def table(manifest, model, options):
    """Each system's word error rate. `options` are SciPy's."""
    lines = list(map(json.loads, manifest.read_text().splitlines()))
    jobs = [(system, line) for system in SYSTEMS for line in lines]
    with get_context("spawn").Pool() as pool:
        heard = pool.starmap(partial(hear, manifest.parent, model, options), jobs, chunksize=1)
    said = [normalise(line["text"], "english") for line in lines]
    return [100 * jiwer.wer(said, own.tolist()) for own in np.reshape(heard, (len(SYSTEMS), -1))]
