"""Each command, cold and warm, as the corpus grows. A stand-in recognizer keeps the time ours."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import STAND_IN, cold_and_warm, recorded

COUNTS = 10, 350, 3500


def rows(root):
    table = {}
    for count in COUNTS:
        with TemporaryDirectory() as name:
            folder, one = Path(name), "systems=[mn_gg1]"
            array, dry = (recorded(root, folder, count, 1, channels) for channels in (8, 1))
            first, second = folder / "run", folder / "score"
            for words in (
                ["check", *array],
                ["simulate", *dry, "room=paper"],
                ["locate", *array],
                ["shapes", *dry],
                ["enhance", *array, one],
                ["features", *array, one],
                ["decode", *dry, *STAND_IN],
                ["run", *array, one, *STAND_IN],
                ["score", f"ref={first / 'text'}", f"hyp={first / 'hypotheses'}"],
                ["compare", first, second],
            ):
                cell = cold_and_warm(*words, f"out={folder / words[0]}")
                table.setdefault(words[0], {})[f"{count:,} utterances"] = cell
    return [{"Command": f"`{command}`", **cells} for command, cells in table.items()]
