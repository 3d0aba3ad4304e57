"""Moonshine on ONNX Runtime, decoded greedily on one core."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from beambench.arrays import SAMPLE_RATE, Real
from beambench.recognizers.hub import model_folder
from beambench.recognizers.pieces import by_pieces

_ENCODER, _DECODER = "onnx/encoder_model.onnx", "onnx/decoder_model_merged.onnx"
_FILES = ["config.json", "tokenizer.json", _ENCODER, _DECODER]
_LONGEST_SECONDS = 30
_TOKENS_PER_SECOND = 6.5  # the model's makers' bound, which ends a loop
_SPARE_TOKENS = 4


class Moonshine:
    def __init__(self, model: str, revision: str | None = None) -> None:
        self._model, self._revision = model, revision

    def fetch(self) -> Path:
        return model_folder(self._model, self._revision, _FILES)

    def transcribe(self, samples: Real) -> str:
        return self.transcribe_many([samples])[0]

    def transcribe_many(self, batch: list[Real]) -> list[str]:
        """A decoding step is mostly the reading of weights, which a batch shares."""
        return by_pieces(batch, _LONGEST_SECONDS, self._network.transcribe)

    @cached_property
    def _network(self) -> _Network:
        return _Network(self.fetch())


class _Network:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the cores go to other utterances
        options.enable_cpu_mem_arena = False  # it would keep its peak while we beamform
        options.log_severity_level = 3
        self._encoder, self._decoder = (
            onnxruntime.InferenceSession(folder / name, options, ["CPUExecutionProvider"])
            for name in (_ENCODER, _DECODER)
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        config = json.loads((folder / "config.json").read_bytes())
        self._start, self._end = config["decoder_start_token_id"], config["eos_token_id"]
        self._no_past = {
            node.name: np.zeros((0, node.shape[1], 1, node.shape[3]), np.float32)
            for node in self._decoder.get_inputs()
            if node.name.startswith("past_key_values")
        }

    def transcribe(self, pieces: list[Real]) -> list[str]:
        """The pieces have one length, so none is padded, and none affects another."""
        encoded = [self._encoder.run(None, {"input_values": piece[None]})[0] for piece in pieces]
        feed: dict[str, Any] = {"encoder_hidden_states": np.concatenate(encoded), **self._no_past}
        tokens: list[list[int]] = [[] for _ in pieces]
        unfinished, latest = np.arange(len(pieces)), np.full(len(pieces), self._start)
        for step in range(int(len(pieces[0]) / SAMPLE_RATE * _TOKENS_PER_SECOND) + _SPARE_TOKENS):
            now = {"input_ids": latest[:, None], "use_cache_branch": np.array([step > 0])}
            logits, *present = self._decoder.run(None, feed | now)
            past = zip(self._no_past, present, strict=True)
            # The encoder's keys and values come once, and stay.
            feed |= {name: values for name, values in past if step == 0 or ".decoder." in name}
            latest = logits[:, -1].argmax(axis=1)
            if not (going := latest != self._end).any():
                break
            if not going.all():
                feed = {name: values[going] for name, values in feed.items()}
                unfinished, latest = unfinished[going], latest[going]
            for index, token in zip(unfinished, latest.tolist(), strict=True):
                tokens[index].append(token)
        return [self._tokenizer.decode(sequence) for sequence in tokens]
