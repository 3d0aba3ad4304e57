"""The `room` group: a room plans what the array hears. The plainest takes the audio as it is."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta

from beambench import audio
from beambench.arrays import Real
from beambench.errors import InputError
from beambench.experiment import stages
from beambench.experiment.steps import Step, stored, transient
from beambench.manifest import Utterance
from beambench.problems import report
from beambench.simulation.locations import misplace
from beambench.subband.steering import Location

type Company = tuple[Utterance, ...]  # the one or two utterances in a recording
type Pairs = Mapping[str, Company]
type Spread = Annotated[float, Meta(ge=0, le=100)]


class Speaker(NamedTuple):
    close_talk: Step | None
    location: Step | None
    active: Step | tuple[float, float] | None


class Scene(NamedTuple):
    recording: Step
    speakers: list[Speaker]  # in the order of the company


@dataclass(kw_only=True)
class Room(ABC):
    position_error_m: Spread
    seed: int

    @abstractmethod
    def channels(self, utterance: Utterance, microphones: Real) -> int:
        """Check the headers of the files that `scene` reads. Returns the recording's channels."""

    @abstractmethod
    def pairs(self, utterances: Iterable[Utterance]) -> Pairs:
        """By id, the company of each utterance that overlaps another."""

    @abstractmethod
    def scene(self, company: Company, microphones: Real) -> Scene: ...

    def _seed(self, utterance: Utterance) -> str:
        return f"{self.seed} {utterance.id}"

    def misplaced(self, location: Location | Step, utterance: Utterance) -> Step:
        seed = self._seed(utterance) if self.position_error_m else ""
        return stored(misplace, location=location, error_m=self.position_error_m, seed=seed)


class AsRecorded(Room):
    def channels(self, utterance: Utterance, microphones: Real) -> int:
        present = audio.inspect(utterance.audio, utterance.start, utterance.end).channels
        return count_picked(utterance, utterance.channels, present)

    def pairs(self, utterances: Iterable[Utterance]) -> Pairs:
        companies: dict[str | None, Company] = defaultdict(tuple)
        for utterance in utterances:
            companies[utterance.recording] += (utterance,) if utterance.recording else ()
        for name, company in companies.items():
            if len(company) > 2:
                report(f"the recording {name} has {len(company)} speakers; the limit is two")
            elif len({(u.audio, u.start, u.end, u.channels) for u in company}) > 1:
                report(
                    f"the speakers of the recording {name} differ in audio, start, end or channels"
                )
            elif len({bool(location_of(u)) for u in company}) > 1:
                report(f"only one speaker of the recording {name} has a position or direction")
        return {
            u.id: company for company in companies.values() if len(company) == 2 for u in company
        }

    def scene(self, company: Company, microphones: Real) -> Scene:
        def speaker(utterance: Utterance) -> Speaker:
            given = location_of(utterance)
            location = self.misplaced(given, utterance) if given else None
            close_talk = dry_speech(utterance) if utterance.close_talk else None
            return Speaker(close_talk, location, utterance.active)

        return Scene(_read(company[0].audio, company[0]), list(map(speaker, company)))


def count_picked(utterance: Utterance, picks: Sequence[int] | None, present: int) -> int:
    """How many channels are left after `picks`, which count from 1. None picks all."""
    if (last := max(picks or [0])) > present:
        raise InputError(f"{utterance.audio[0]} has no channel {last}, only {present}")
    return len(picks or ()) or present


def location_of(utterance: Utterance) -> Location | None:
    location: Location = {"track": utterance.track} if utterance.track else {}
    if utterance.position:
        return location | {"position": list(utterance.position)}
    return location | {"direction": list(utterance.direction)} if utterance.direction else None


def dry_speech(utterance: Utterance) -> Step:
    """The close-talk signal, or else the audio itself."""
    return stored(stages.channel, recording=_read(_dry_files(utterance), utterance), number=1)


def check_dry_speech(utterance: Utterance) -> audio.Extent:
    files = _dry_files(utterance)
    extent = audio.inspect(files, utterance.start, utterance.end)
    picks = None if utterance.close_talk else utterance.channels
    if (len(picks) if picks else extent.channels) != 1:
        raise InputError(f"{files[0]}: close-talk speech has 1 channel, not {extent.channels}")
    return extent


def _dry_files(utterance: Utterance) -> tuple[Path, ...]:
    return (utterance.close_talk,) if utterance.close_talk else utterance.audio


def _read(paths: tuple[Path, ...], utterance: Utterance) -> Step:
    whole = transient(audio.read, paths=paths, start=utterance.start, end=utterance.end)
    if utterance.channels and paths == utterance.audio:
        return transient(stages.picked, recording=whole, channels=utterance.channels)
    return whole
