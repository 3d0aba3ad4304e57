"""Moonshine as we run it, and each other way that was tried, on nine versions of an utterance."""

import time
from copy import copy
from functools import partial

import numpy as np
import onnxruntime
from beambench.recognizers.hub import model_folder
from material import in_room

from benchmarks.measuring import recognizer, speech

SECONDS = 7


def rows(root):
    ours, dry = recognizer(), speech(root, SECONDS)
    batch = [np.float32(0.05 * x / x.std()) for x in (dry, *in_room(dry, snr_db=20)[0])]

    def network(suffix="", **settings):
        options, other = onnxruntime.SessionOptions(), copy(ours._network)
        usual = {"intra_op_num_threads": 1, "enable_cpu_mem_arena": False, "log_severity_level": 3}
        for name, value in (usual | settings).items():
            setattr(options, name, value)
        files = [f"onnx/{part}{suffix}.onnx" for part in ("encoder_model", "decoder_model_merged")]
        folder = model_folder(ours._model, ours._revision, files)
        other._encoder, other._decoder = (
            onnxruntime.InferenceSession(folder / file, options) for file in files
        )
        return other

    def one_by_one(chosen):
        return [chosen.transcribe([samples])[0] for samples in batch]

    expected = one_by_one(ours._network)
    for title, call in {
        "Ours: the nine as a batch": partial(ours._network.transcribe, batch),
        "One at a time": partial(one_by_one, ours._network),
        "With ONNX Runtime's memory arena": partial(
            network(enable_cpu_mem_arena=True).transcribe, batch
        ),
        "Two threads": partial(network(intra_op_num_threads=2).transcribe, batch),
        "The 8-bit model": partial(network("_quantized").transcribe, batch),
    }.items():
        start, heard = time.process_time(), call()
        yield {
            "Way": title,
            "Real time, a core": f"{SECONDS * len(batch) / (time.process_time() - start):.0f}×",
            "Hypotheses that change": sum(map(str.__ne__, heard, expected, strict=True)),
        }
