"""The output folder. Results appear when they are complete, and replace only our own files."""

import errno
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from urllib.parse import quote

from filelock import FileLock, Timeout
from xxhash import xxh3_64_hexdigest

from beambench.errors import InputError, concerning
from beambench.experiment.cache import replace_file
from beambench.experiment.digests import content_digest
from beambench.interrupts import uninterrupted
from beambench.terminal import note

_LEDGER = ".beambench.json"  # each file that we wrote, with its digest
_LOCK = ".beambench.lock"
_STAGING = ".beambench-partial-"
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
_LONGEST_NAME = 200


@contextmanager
def publishing(out: Path, *entries: str) -> Iterator[Path]:
    """A folder to write in. At the end, its files replace what we wrote to `entries` before.

    The first entry is removed first and written last: where it stands, the rest is whole.
    """
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: out must be a folder")
    out.mkdir(parents=True, exist_ok=True)
    with _alone_in(out):
        _refuse_others(out, list(entries))
        for abandoned in out.glob(f"{_STAGING}*"):
            shutil.rmtree(abandoned)
        with TemporaryDirectory(prefix=_STAGING, dir=out) as name:
            try:
                yield Path(name)
            except OSError as error:
                if error.errno in _NO_ROOM:  # a failed write names no file
                    error.filename = error.filename or f"{out}/ or {gettempdir()}/"
                raise
            _hand_over(Path(name), out, entries)


@contextmanager
def _alone_in(out: Path) -> Iterator[None]:
    lock = FileLock(out / _LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        note(f"Waiting for another beambench, which is writing to {out}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _hand_over(staging: Path, out: Path, entries: tuple[str, ...]) -> None:
    new = {
        (file.relative_to(staging).as_posix(), content_digest(file))
        for file in staging.rglob("*")
        if file.is_file()
    }
    names = {name for name, _ in new}
    _refuse_others(out, sorted(names))
    ours = _ledger(out)
    old = {
        (name, digest)
        for name, digest in ours
        if name in names or any(Path(name).is_relative_to(entry) for entry in entries)
    }
    unchanged = [n for n, d in old if (out / n).is_file() and content_digest(out / n) == d]
    _record(out, ours | new)  # so that a crash from here on leaves no file unaccounted for
    with uninterrupted:
        for name in sorted(unchanged, key=entries[0].__ne__):
            (out / name).unlink()
            with suppress(OSError):
                (out / name).parent.rmdir()
        for name in sorted(names, key=entries[0].__eq__):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / name).replace(out / name)
    _record(out, ours - old | new)


def file_name(name: str) -> str:
    """`name` as a single, visible file name that no other name shares.

    >>> file_name("../é 1")
    '%2E.%2Fé%201'
    """
    safe = "".join(c if c.isalnum() or c in "=,+" else quote(c, safe="") for c in name)
    safe = "%2E" + safe[1:] if safe.startswith(".") else safe
    if len(safe.encode()) > _LONGEST_NAME:
        return f"{safe[: _LONGEST_NAME // 5]}-{xxh3_64_hexdigest(name.encode())}"
    return safe


def _refuse_others(out: Path, names: list[str]) -> None:
    ours = _ledger(out)
    for name in names:
        if (out / name).is_file() and (name, content_digest(out / name)) not in ours:
            raise InputError(
                f"{out / name} is not as beambench wrote it, and would be replaced: "
                "move it, or choose another out"
            )


def _ledger(out: Path) -> set[tuple[str, str]]:
    if not (path := out / _LEDGER).exists():
        return set()
    with concerning(path):
        files = json.loads(path.read_bytes())
        return {(n, d) for n, d in files if not Path(n).anchor and ".." not in Path(n).parts}


def _record(out: Path, files: set[tuple[str, str]]) -> None:
    replace_file(out / _LEDGER, json.dumps(sorted(files)).encode())
