"""Finding a corpus's files, wherever its folders were moved and however they were renamed."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from beambench.errors import InputError

AUDIO_SUFFIXES = ".flac", ".wav", ".sph", ".nist", ".aif", ".aiff", ".ogg", ".opus", ".mp3"


def files_under(root: Path) -> Iterator[Path]:
    """Every file at any depth, in order, but for hidden ones such as macOS's `._` twins."""
    if not root.is_dir():
        raise InputError(f"{root}: no such folder")

    def fail(error: OSError) -> None:
        raise error

    visited = set()
    for folder, folders, names in root.walk(on_error=fail, follow_symlinks=True):
        seen = (real := folder.resolve()) in visited
        visited.add(real)
        folders[:] = [] if seen else sorted(name for name in folders if not name.startswith("."))
        if not seen:
            yield from (folder / name for name in sorted(names) if not name.startswith("."))


def audio_among(files: Iterable[Path]) -> list[Path]:
    """Where a converted copy lies beside the original, the earlier of `AUDIO_SUFFIXES` wins."""
    audio = [file for file in files if file.suffix.lower() in AUDIO_SUFFIXES]
    audio.sort(key=lambda file: AUDIO_SUFFIXES.index(file.suffix.lower()), reverse=True)
    return sorted({(file.parent, file.stem): file for file in audio}.values())


def id_of(file: Path, root: Path) -> str:
    """The path below `root`, without its suffix."""
    return file.relative_to(root).with_suffix("").as_posix()


def find_named(name: str, table: Path) -> Path:
    """A path in a recipe's table counts from where the recipe ran: here, or above the table."""
    path = Path(name).expanduser()
    places = (folder / path for folder in (Path.cwd(), *table.absolute().parents))
    return next((place for place in places if place.is_file()), path.absolute())
