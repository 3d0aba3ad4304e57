"""Front ends that are not ours: their finished audio, or their program."""

from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from beambench import audio
from beambench.arrays import Real
from beambench.corpora.files import audio_among, files_under, id_of
from beambench.corpora.kaldi import files_of, only_file
from beambench.errors import InputError
from beambench.programs import Program
from beambench.text_files import read_table


class Finished:
    """A folder of files named by id, or a `wav.scp`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        if path.is_dir():
            files = audio_among(files_under(path))
            named = {id_of(file, path): [file] for file in files}
        else:
            named = {k: files_of(entry, path, False) for k, entry in read_table(path).items()}
        self._files = {unquote(name): own for name, own in named.items()} | named

    def file(self, name: str) -> Path:
        if name not in self._files:
            raise InputError(f"{self._path} has no audio for it")
        return only_file(self._files[name], f"{self._path}: a front end's output")


def single_channel(path: Path) -> Real:
    if len(samples := audio.read([path])) != 1:
        raise InputError(f"{path}: a front end's output has 1 channel, not {len(samples)}")
    only: Real = samples[0]
    return only


def run_program(recording: Real, command: Program) -> Real:
    """The program reads all channels from `{input}`, and writes one to `{output}`."""
    with TemporaryDirectory(prefix="beambench-") as name:
        given, made = Path(name, "input.wav"), Path(name, "output.wav")
        audio.write_16_bits(given, recording)
        command.run(input=given, output=made)
        if not made.exists():
            raise InputError(f"{command.words[0]} wrote nothing to its {{output}}")
        return single_channel(made)
