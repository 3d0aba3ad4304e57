"""`enhance`, cold and warm, as the recordings' length, channels and rate vary."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import cold_and_warm, recorded

# Utterances, seconds, channels and hertz.
SHAPES = (
    (10, 10, 8, 16000),
    (10, 10, 8, 48000),
    (10, 10, 2, 16000),
    (10, 10, 32, 16000),
    (1, 60, 8, 16000),
    (1, 600, 8, 16000),
)


def rows(root):
    for shape in SHAPES:
        with TemporaryDirectory() as folder:
            keys = *recorded(root, Path(folder), *shape), f"out={folder}/out"
            yield {"Input": "{} × {} s, {} channels, {:,} Hz".format(*shape)} | {
                f"`{system}`": cold_and_warm("enhance", *keys, f"systems=[{system}]")
                for system in ("mn_gg1", "best")
            }
