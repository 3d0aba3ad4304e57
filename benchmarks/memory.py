"""The peak of the largest process, against the corpus's size and the recording's length."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import STAND_IN, command, recorded

# Utterances, seconds, and systems.
CASES = (350, 1, "mn_gg1"), (3500, 1, "mn_gg1"), (1, 600, "mn_gg1"), (1, 600, "mn_gg1,gev,best")


def rows(root):
    for count, seconds, systems in CASES:
        with TemporaryDirectory() as name:
            keys = *recorded(root, Path(name), count, seconds, 8), *STAND_IN, f"out={name}/out"
            _, peak = command("run", *keys, f"systems=[{systems}]", cache_folder=f"{name}/cache")
            yield {
                "Input": f"{count:,} × {seconds} s",
                "Systems": f"`{systems}`",
                "MB": f"{peak:,.0f}",
            }
