"""The transforms of features that training and decoding share. Arguments name files."""

from itertools import count

from beambench.kaldi.binaries import Kaldi
from beambench.kaldi.lexicon import NOT_SPEECH

SPLICE = "splice-feats --left-context=7 --right-context=7"


def project(kaldi: Kaldi, cepstra: str, projection: str, features: str) -> None:
    """Splice 15 frames, apply LDA and STC, and subtract the utterance's mean.

    The paper subtracts it between the two, which is the same, as STC is linear.
    """
    kaldi.each(
        f"{SPLICE} ark:{cepstra} ark:-",
        f"transform-feats {projection} ark:- ark:-",
        f"apply-cmvn-sliding --center=true --cmn-window=100000000 ark:- ark:{features}",
    )


def weigh_speech(kaldi: Kaldi, model: str, alignments: str) -> None:
    """Write `speech.@`: the alignments as posteriors, without the silence."""
    kaldi.each(
        f"ali-to-post ark:{alignments} ark:-",
        f"weight-silence-post 0 {NOT_SPEECH} {model} ark:- ark:speech.@",
    )


def normalise_speakers(
    kaldi: Kaldi, ml: str, lvtln: str, target: str, features: str, speakers: str
) -> None:
    """Write `adapted.@`: `features` after VTLN, and then CMLLR towards the model `target`.

    Both are estimated from `speech.@`. `speakers` is the folder of the speaker tables.
    """
    members = f"--spk2utt=ark:{speakers}/spk2utt.@"
    apply = f"transform-feats --utt2spk=ark:{speakers}/utt2spk.@ ark:transforms.@"
    kaldi.each(
        f"gmm-post-to-gpost {ml} ark:{features} ark:speech.@ ark:-",
        f"gmm-est-lvtln-trans {members} --logdet-scale=0 {ml} {lvtln} ark:{features} ark,s,cs:- "
        "ark:transforms.@",
    )
    kaldi.each(f"{apply} ark:{features} ark:adapted.@")
    # The second round sees which Gaussian a frame belongs to more clearly than the first.
    for source, result in ("adapted.@", "halfway.@"), ("halfway.@", "adapted.@"):
        kaldi.each(f"gmm-est-fmllr {members} {target} ark:{source} ark:speech.@ ark:transforms.@")
        kaldi.each(f"{apply} ark:{source} ark:{result}")


def write_speakers[T](kaldi: Kaldi, part: str, speakers: list[list[T]]) -> dict[str, T]:
    """Number the speakers and their utterances. Returns the utterances by their keys."""
    keys = map(numbered, count())
    members = {numbered(n): {next(keys): one for one in own} for n, own in enumerate(speakers)}
    kaldi.write(f"utt2spk.{part}", [f"{key} {name}" for name in members for key in members[name]])
    kaldi.write(f"spk2utt.{part}", [" ".join([name, *own]) for name, own in members.items()])
    return {key: one for own in members.values() for key, one in own.items()}


def numbered(number: int) -> str:
    """A key for Kaldi, in sorted order."""
    return f"{number:08d}"
