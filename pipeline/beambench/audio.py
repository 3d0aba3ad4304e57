"""Audio files. In memory, audio is float32 `(channels, samples)` at 16 kHz."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from beambench.arrays import SAMPLE_RATE, Real
from beambench.errors import InputError

MOST_CHANNELS = 64
MOST_CHANNEL_SECONDS = 32_000  # over an hour of eight channels
_LENGTHS_MAY_DIFFER_S = 0.05
_END_MAY_OVERSHOOT_S = 0.5
_STREAMED_BYTES = 0x7FFF_0000  # programs that write to a pipe leave a huge size in the header


class Extent(NamedTuple):
    channels: int
    rate: int
    first: int
    length: int

    @property
    def seconds(self) -> float:
        return self.length / self.rate


def inspect(paths: Sequence[Path], start: float | None = None, end: float | None = None) -> Extent:
    """What `read` will find, from the headers alone."""
    headers = [_header(path) for path in paths]
    ranked = sorted(zip(headers, paths, strict=True), key=lambda pair: pair[0].seconds)
    (shortest, name), (longest, longest_name) = ranked[0], ranked[-1]
    for header, path in ranked:
        if header.rate != shortest.rate:
            raise InputError(f"{name} is at {shortest.rate} Hz, but {path} at {header.rate} Hz")
    if longest.seconds - shortest.seconds > _LENGTHS_MAY_DIFFER_S:
        raise InputError(
            f"{name} lasts {shortest.seconds:.2f} s, but {longest_name} {longest.seconds:.2f} s"
        )
    rate, first, last = shortest.rate, round((start or 0) * shortest.rate), shortest.length
    if end is not None and end != -1:
        if end > shortest.seconds + _END_MAY_OVERSHOOT_S:
            raise InputError(f"{name} lasts {shortest.seconds:.2f} s, so it cannot end at {end} s")
        last = min(last, round(end * rate))
    if first >= last:
        raise InputError(f"{name} has no audio" + (f" from {start} s on" if start else ""))
    extent = Extent(sum(header.channels for header in headers), rate, first, last - first)
    if extent.channels > MOST_CHANNELS:
        raise InputError(f"{name}: {extent.channels} channels; the limit is {MOST_CHANNELS}")
    if extent.channels * extent.seconds > MOST_CHANNEL_SECONDS:
        raise InputError(
            f"{name}: an utterance is limited to {MOST_CHANNEL_SECONDS:,} channels × seconds; "
            "cut it with start and end"
        )
    return extent


def read(paths: Sequence[Path], start: float | None = None, end: float | None = None) -> Real:
    """The channels of all `paths`, from `start` to `end` seconds. Only that part is read."""
    extent = inspect(paths, start, end)
    channels: list[Real] = []
    for path in paths:
        with _opened(path) as file:
            file.seek(extent.first)
            samples = file.read(extent.length, "float32", always_2d=True)
        if len(samples) < extent.length:
            raise InputError(f"{path}: the file is truncated")
        if not np.isfinite(samples).all():
            raise InputError(f"{path}: some samples are NaN or infinite")
        if extent.rate != SAMPLE_RATE:
            samples = soxr.resample(samples, extent.rate, SAMPLE_RATE)
        channels.extend(samples.T)
    return np.stack(channels)


def write(path: Path, samples: Real) -> None:
    """A new WAV file of floats, so that nothing beyond full scale is clipped."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Exclusive, since ids that differ in letter case alone share a name on some systems.
    path.touch(exist_ok=False)
    _write(path, samples.astype(np.float32, copy=False))


def write_16_bits(path: Path, samples: Real) -> None:
    """For other programs, which may read nothing else. The peak is half of full scale."""
    _write(path, np.rint(samples / (np.abs(samples).max() or 1) * 2**14).astype(np.int16))


def _write(path: Path, samples: NDArray[Any]) -> None:
    # libsndfile would stamp the time into the file, and not say why a write failed.
    from scipy.io import wavfile

    wavfile.write(path, SAMPLE_RATE, samples.T)


def _header(path: Path) -> Extent:
    with _opened(path) as file:
        # libsndfile reads what is left of a cut file, and says so in its log alone.
        sizes = re.search(r"(?:data|SSND) *: (\d+) \(should be (\d+)\)", file.extra_info)
        if sizes and int(sizes[2]) < int(sizes[1]) < _STREAMED_BYTES:
            raise InputError(f"{path}: the file is truncated")
        return Extent(file.channels, file.samplerate, 0, file.frames)


@contextmanager
def _opened(path: Path) -> Iterator[soundfile.SoundFile]:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    try:
        with soundfile.SoundFile(path) as file:
            yield file
    except soundfile.LibsndfileError as error:
        raise InputError(f"{path}: not readable as audio ({error.error_string})") from error
