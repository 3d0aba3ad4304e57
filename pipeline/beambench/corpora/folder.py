"""A folder of audio files, each with its transcript in a text file beside it, or none."""

from pathlib import Path

from beambench.corpora.channels import by_recording
from beambench.corpora.files import audio_among, files_under, id_of
from beambench.manifest import Utterance
from beambench.text_files import numbered_lines


def read(root: Path, speaker_folders: bool = False) -> list[Utterance]:
    """An id is a path below `root`, without its suffix. Its first folder may be the speaker."""
    files = list(files_under(root))
    audio = {id_of(file, root): file for file in audio_among(files)}
    texts = {id_of(file, root): file for file in files if file.suffix.lower() in {".lab", ".txt"}}
    in_any_case = {key.casefold(): file for key, file in texts.items()}

    def text_of(key: str) -> str | None:
        file = texts.get(key) or in_any_case.get(key.casefold())
        return " ".join(line for _, line in numbered_lines(file)) if file else None

    own = {key: text for key in audio if (text := text_of(key)) is not None}
    utterances = []
    for recording, channels in by_recording(audio, texts, own, root).items():
        text = next((own[key] for key in channels if key in own), None)
        text = text_of(recording) if text is None else text
        speaker = recording.partition("/")[0] if speaker_folders and "/" in recording else None
        utterances.append(Utterance(recording, tuple(audio[c] for c in channels), text, speaker))
    return utterances
