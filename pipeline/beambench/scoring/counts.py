"""Word errors, counted for each utterance so that they can be summed in any grouping."""

import numpy as np

from beambench.arrays import Integers
from beambench.scoring.alignment import edits
from beambench.scoring.normalisers import Normaliser

COLUMNS = ("words", "substitutions", "deletions", "insertions")


def count_errors(references: list[str], hypotheses: list[str], normaliser: Normaliser) -> Integers:
    """`(utterances, COLUMNS)`.

    >>> count_errors(["a b c", ""], ["a x", "y"], "basic").tolist()
    [[3, 1, 1, 0], [0, 0, 0, 1]]
    """
    found, rows = edits(references, hypotheses, normaliser), []
    for said, chunks in zip(found.references, found.alignments, strict=True):
        words = {"equal": 0, "substitute": 0, "delete": 0}
        inserted = 0
        for chunk in chunks:
            if chunk.type == "insert":
                inserted += chunk.hyp_end_idx - chunk.hyp_start_idx
            else:
                words[chunk.type] += chunk.ref_end_idx - chunk.ref_start_idx
        rows.append((len(said), words["substitute"], words["delete"], inserted))
    return np.array(rows, np.int64)
