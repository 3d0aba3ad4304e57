"""A Kaldi data directory: `wav.scp`, and where they exist `segments`, `text` and `utt2spk`."""

from functools import cache
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from beambench.corpora.channels import by_recording, without_channel
from beambench.corpora.files import find_named
from beambench.corpora.pipes import piped
from beambench.errors import InputError
from beambench.manifest import Utterance
from beambench.problems import report, separately
from beambench.sheets import is_number
from beambench.text_files import read_table


def read(root: Path, allow_pipes: bool = False) -> list[Utterance]:
    def optional(name: str) -> dict[str, str]:
        return read_table(root / name) if (root / name).exists() else {}

    scp, headsets = root / "wav.scp", optional("close_talk.scp")
    entries, texts, speakers = read_table(scp), optional("text"), optional("utt2spk")
    segments = {name: rest.split() for name, rest in optional("segments").items()}
    wanted = {cells[0] for cells in segments.values() if cells} or texts.keys() | speakers.keys()
    recordings = by_recording(entries, wanted, texts, scp)
    owners = {key: name for name, keys in recordings.items() for key in (name, *keys)}

    @cache
    def audio_of(recording: str) -> tuple[Path, ...]:
        own = (files_of(entries[key], scp, allow_pipes) for key in recordings[recording])
        return tuple(chain.from_iterable(own))

    # A recipe may list an utterance once for each channel. The first stands for them all.
    utterances: dict[str, Utterance] = {}
    for key, cells in (segments or {key: [key] for key in owners}).items():
        with separately(f"{root / 'segments' if segments else scp}, {key}"):
            start, end = _span(cells) if segments else (None, None)
            if not (recording := owners.get(cells[0])):
                raise InputError(f"wav.scp lacks the recording {cells[0]}")
            by_channel = without_channel(key)[0] if segments else recording
            name = key if cells[0] == recording else by_channel
            keys = [key] if segments else [recording, *recordings[recording]]
            headset = headsets.get(recording)
            utterance = Utterance(
                name,
                audio_of(recording),
                next((texts[k] for k in keys if k in texts), None),
                next((speakers[k] for k in keys if speakers.get(k)), None),
                only_file(files_of(headset, scp, allow_pipes), "close talk") if headset else None,
                start=start,
                end=end,
            )
            first = utterances.setdefault(name, utterance)
            if replace(utterance, speaker=first.speaker) != first:
                raise InputError(f"it looks like a channel of {name}, but has another text or span")
    for key in sorted(texts.keys() - (segments or owners).keys()):
        report(f"{root / 'text'}: {key} is not in {'segments' if segments else 'wav.scp'}")
    return list(utterances.values())


def files_of(entry: str, scp: Path, allow_pipes: bool) -> list[Path]:
    """An entry of a `wav.scp`: a file, a file for each channel, or a command that ends in `|`."""
    if entry.endswith("|"):
        return [piped(entry[:-1].strip(), allow_pipes)]
    whole, parts = find_named(entry, scp), entry.split()
    if len(parts) > 1 and not whole.is_file() and find_named(parts[0], scp).is_file():
        return [find_named(part, scp) for part in parts]
    return [whole]


def only_file(files: list[Path], kind: str) -> Path:
    if len(files) > 1:
        raise InputError(f"{kind} is 1 file, not {len(files)}")
    return files[0]


def _span(cells: list[str]) -> tuple[float, float]:
    if len(cells) != 3 or not all(map(is_number, cells[1:])):
        raise InputError("a line is an id, a recording, a start and an end")
    start, end = (float(cell.replace(",", ".")) for cell in cells[1:])
    if start < 0:
        raise InputError(f"the start, {start} s, is negative")
    return start, end
