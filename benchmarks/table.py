"""All of Table I from a cold cache, against `plain_script` on the same recordings and cores."""

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks import plain_script
from benchmarks.measuring import command, recognizer


def rows(root):
    for title, count, options in ("Its defaults", 2, {}), ("20 iterations", 20, {"maxiter": 20}):
        with TemporaryDirectory() as name:
            run, out = partial(command, cache_folder=f"{name}/cache"), f"out={name}"
            corpus = "corpus=librispeech", f"corpus.root={root}", "room=paper", f"limit={count}"
            run("simulate", *corpus, out)
            manifest = Path(name, "manifest.jsonl")
            ours, _ = run("run", "corpus=manifest", f"corpus.path={manifest}", out)
            start = time.perf_counter()
            rates = plain_script.table(manifest, recognizer().fetch(), options)
            theirs = time.perf_counter() - start
            yield {
                "SciPy's optimiser": title,
                "Utterances": count,
                "Ours, s": f"{ours:.0f}",
                "Script, s": f"{theirs:.0f}",
                "Ratio": f"{theirs / ours:.1f}×",
                "Mean WER, ours": f"{pd.read_csv(f'{name}/wer.csv')['wer'].mean():.1f}",
                "Script's": f"{np.mean(rates):.1f}",
            }
