"""`python -m benchmarks NAME...` prints each benchmark's table. docs/speed.md has the method."""

import os
import sys
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

HERE = Path(__file__).parent
NAMES = sorted({file.stem for file in HERE.glob("[a-z]*.py")} - {"measuring", "plain_script"})

parser = ArgumentParser(prog="python -m benchmarks")
parser.add_argument("names", nargs="+", choices=NAMES)
parser.add_argument(
    "--speech", type=Path, required=True, help="a folder in LibriSpeech's layout, with 10 speakers"
)
arguments = parser.parse_args()

os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
sys.path.append(str(HERE.parent / "tests"))  # the literal equations and the room
for name in arguments.names:
    rows = list(import_module(f"benchmarks.{name}").rows(arguments.speech.absolute()))
    for cells in rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows):
        print("|", " | ".join(map(str, cells)), "|")
    print(flush=True)
