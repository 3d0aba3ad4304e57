"""The MN paper's four decoding passes, on a model from `beambench train`."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta

from beambench.arrays import Real
from beambench.features.settings import FrontEnd
from beambench.kaldi import adaptation
from beambench.kaldi import model as model_folder
from beambench.kaldi.archives import pack
from beambench.kaldi.binaries import Kaldi, scratch
from beambench.kaldi.installation import locate

type Positive = Annotated[float, Meta(gt=0)]

# After pass 1: the model, and whether MLLR joins VTLN and CMLLR.
_ADAPTED_PASSES = ("ml", False), ("ml", True), ("sat", True)


class FourPasses:
    def __init__(
        self,
        model: Path,
        features: FrontEnd,
        lm_weight: Positive,
        beam: Positive,
        max_active: Annotated[int, Meta(gt=20)],
    ) -> None:
        model_folder.check(model, features)
        self._model, self.front_end = model, features
        self._search = f"--acoustic-scale={1 / lm_weight} --beam={beam} --max-active={max_active}"
        self._words = (model / "words.txt").read_text("utf-8").split("\n")

    def fetch(self) -> None:
        locate("gmm-decode-faster")

    def transcribe_speakers(self, speakers: list[list[Real]]) -> list[list[str]]:
        """Each pass's texts, from each speaker's cepstra. A pass adapts on the one before."""
        with scratch() as kaldi:
            kaldi.link(am=self._model)
            keyed = adaptation.write_speakers(kaldi, "0", speakers)
            with (kaldi.folder / "cepstra.0").open("wb") as archive:
                archive.writelines(pack(key, cepstra) for key, cepstra in keyed.items())
            adaptation.project(kaldi, "cepstra.@", "am/projection.mat", "feats.@")
            passes = [self._decode(kaldi, "ml", "feats.0")]
            for name, with_mllr in _ADAPTED_PASSES:
                adaptation.weigh_speech(kaldi, "am/ml.mdl", "ali.@")
                target = f"am/{name}.mdl"
                adaptation.normalise_speakers(
                    kaldi, "am/ml.mdl", "am/lvtln", target, "feats.@", "."
                )
                decode = self._decode_with_mllr if with_mllr else self._decode
                passes.append(decode(kaldi, name, "adapted.0"))
        return [[heard[key] for key in keyed] for heard in passes]

    def _decode(self, kaldi: Kaldi, name: str, features: str) -> dict[str, str]:
        inputs = f"am/{name}.mdl am/HCLG.fst ark:{features}"
        return self._texts(kaldi(f"gmm-decode-faster {self._search} {inputs} ark,t:- ark:ali.0"))

    def _decode_with_mllr(self, kaldi: Kaldi, name: str, features: str) -> dict[str, str]:
        model, classes = f"am/{name}.mdl", f"am/{name}.regtree"
        kaldi(
            f"gmm-est-regtree-mllr --spk2utt=ark:spk2utt.0 {model} ark:{features} ark:speech.0 "
            f"{classes} ark:mllr"
        )
        decoder = f"gmm-decode-faster-regtree-mllr {self._search} --utt2spk=ark:utt2spk.0"
        inputs = f"{model} am/HCLG.fst {classes} ark:{features} ark:mllr"
        return self._texts(kaldi(f"{decoder} {inputs} ark,t:- ark:ali.0"))

    def _texts(self, printed: bytes) -> dict[str, str]:
        lines = map(str.split, printed.decode().splitlines())
        return {
            key: " ".join(self._words[int(number)].rpartition(" ")[0] for number in numbers)
            for key, *numbers in lines
        }


def transcribe_speakers(recognizer: FourPasses, speakers: list[list[Real]]) -> list[list[str]]:
    return recognizer.transcribe_speakers(speakers)
