"""Which word became which."""

from collections import Counter
from itertools import zip_longest
from typing import TYPE_CHECKING

from beambench.scoring.normalisers import Normaliser, normalise

if TYPE_CHECKING:
    from jiwer import WordOutput

type Pair = tuple[str, str]  # the reference's word and the hypothesis's; either may be empty


def edits(references: list[str], hypotheses: list[str], normaliser: Normaliser) -> WordOutput:
    import jiwer

    split = jiwer.ReduceToListOfListOfWords()
    said, heard = (
        [normalise(text, normaliser) for text in own] for own in (references, hypotheses)
    )
    return jiwer.process_words(said, heard, split, split)


def align(reference: str, hypothesis: str, normaliser: Normaliser) -> list[Pair]:
    """In order, by the fewest edits.

    >>> align("a b c d", "b c x", "basic")
    [('a', ''), ('b', 'b'), ('c', 'c'), ('d', 'x')]
    """
    found = edits([reference], [hypothesis], normaliser)
    (said,), (heard,), (chunks,) = found.references, found.hypotheses, found.alignments
    return [
        pair
        for chunk in chunks
        for pair in zip_longest(
            said[chunk.ref_start_idx : chunk.ref_end_idx],
            heard[chunk.hyp_start_idx : chunk.hyp_end_idx],
            fillvalue="",
        )
    ]


def confusions(texts: list[Pair], normaliser: Normaliser, most: int) -> list[tuple[str, str, int]]:
    """The commonest substitutions in references and their hypotheses, with their counts."""
    pairs = (pair for both in texts for pair in align(*both, normaliser))
    counts = Counter((said, heard) for said, heard in pairs if said and heard and said != heard)
    return [(*pair, count) for pair, count in counts.most_common(most)]
