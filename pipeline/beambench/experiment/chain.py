"""The steps from an utterance to what all systems share, for one point of a sweep."""

from collections.abc import Iterable
from typing import Any

from beambench import audio
from beambench.errors import InputError, concerning
from beambench.experiment import stages
from beambench.experiment.rooms import (
    Company,
    Room,
    Scene,
    check_dry_speech,
    count_picked,
    location_of,
)
from beambench.experiment.settings import Settings
from beambench.experiment.simulated_rooms import Simulated
from beambench.experiment.steps import Step, stored, transient
from beambench.experiment.systems import FrontEnd, Signal
from beambench.experiment.targets import Target
from beambench.geometry import Geometry
from beambench.manifest import Utterance
from beambench.positions import given, tracker, two_speakers
from beambench.problems import separately
from beambench.subband.steering import Location


class Chain:
    def __init__(self, settings: Settings, utterances: list[Utterance]) -> None:
        self.settings = settings
        self.array = Geometry(settings.array)
        self.utterances = {utterance.id: utterance for utterance in utterances}
        if settings.positions.path:
            placed = given.place(utterances, settings.positions, self.array.centre)
            self.utterances |= {utterance.id: utterance for utterance in placed}
        with concerning("room"):
            self.room: Room = Target(settings.room)()
        self._pairs = self.room.pairs(self.utterances.values())
        self.front_ends: dict[str, FrontEnd] = {}
        for name in settings.system:
            with concerning(f"system {name}"):
                self.front_ends[name] = FrontEnd(name, settings)

    @property
    def without_close_talk(self) -> list[str]:
        if isinstance(self.room, Simulated):
            return []
        return [name for name, utterance in self.utterances.items() if not utterance.close_talk]

    @property
    def has_overlap(self) -> bool:
        return bool(self._pairs)

    def company(self, utterance: Utterance) -> Company:
        return self._pairs.get(utterance.id) or (utterance,)

    def borrows(self, utterance: Utterance) -> bool:
        """Whether the other speaker in its recording is scored in another recording."""
        company = self.company(utterance)
        return any(self.company(member) != company for member in company)

    def is_unnamed(self, utterance: Utterance) -> bool:
        """Whether the tracker finds it among two speakers, and so cannot say which it is."""
        paired = utterance.id in self._pairs and not self.borrows(utterance)
        return paired and self._is_tracked(utterance)

    def check(self, systems: Iterable[str], steered: bool = False) -> None:
        """Refuse, before any long work, what the files' headers show to be wrong."""
        wanted = [self.front_ends[name] for name in systems]
        steered = steered or any(front_end.needs_geometry for front_end in wanted)
        for utterance in self.utterances.values():
            with separately(f"utterance {utterance.id}"):
                # The tracker needs the geometry to tell when each of two speakers is active.
                spans_tracked = utterance.id in self._pairs and not utterance.active
                channels = self._channels(utterance, steered or spans_tracked)
                for front_end in wanted:
                    self._check(front_end, utterance, channels)

    def scene(self, utterance: Utterance) -> Scene:
        with concerning(f"utterance {utterance.id}"):
            return self.room.scene(self.company(utterance), self.array.microphones)

    def signals(self, utterance: Utterance, names: Iterable[str]) -> dict[str, Signal]:
        shared = self.shared(utterance)
        return {name: self.front_ends[name].signal(utterance.id, shared) for name in names}

    def _channels(self, utterance: Utterance, steered: bool) -> int:
        """How many there are after `array.channels` has chosen."""
        file, array = utterance.audio[0], self.array
        channels = self.room.channels(utterance, array.microphones)
        picked = count_picked(utterance, array.channels, channels)
        if steered and not array.fits(channels):
            hint = "; room=paper simulates an array" if channels == 1 else ""
            size = len(array.microphones)
            raise InputError(f"{file} has {channels} channel(s), but the array has {size}{hint}")
        return picked

    def _check(self, front_end: FrontEnd, utterance: Utterance, channels: int) -> None:
        system = front_end.system
        if system.separator and utterance.id not in self._pairs:
            raise InputError(
                f"{front_end.name} separates two speakers, but it overlaps no other; "
                "overlap=true pairs the utterances in a simulated room"
            )
        if front_end.finished:
            audio.inspect([front_end.finished.file(utterance.id)])
        if system.channel:
            count_picked(utterance, [system.channel], channels)
        if front_end.needs_close_talk and not isinstance(self.room, Simulated):
            if not utterance.close_talk:
                raise InputError("it has no close_talk file: add one, or leave out ctm and oracle")
            check_dry_speech(utterance)

    def shared(self, utterance: Utterance) -> dict[str, Any]:
        """The steps that an utterance's systems have in common."""
        company, scene = self.company(utterance), self.scene(utterance)
        recording, own = scene.recording, company.index(utterance)
        if self.array.channels:
            recording = transient(stages.picked, recording=recording, channels=self.array.channels)
        faults = stored(stages.find_faults, recording=recording)
        heard = {
            "samples": transient(stages.live, by_channel=recording, faults=faults),
            "microphones": transient(stages.live, by_channel=self.array.chosen, faults=faults),
        }
        locations, active = self._locations(company, scene, heard), scene.speakers[own].active
        if len(company) > 1 and (not active or self._is_tracked(utterance)):
            places = {"own": locations[own], "rival": locations[1 - own]}
            active = stored(two_speakers.active_span, **heard, **places)
        return heard | {
            "recording": recording,
            "close_talk": scene.speakers[own].close_talk,
            "faults": faults,
            "locations": locations,
            "own": own,
            "location": locations[own],
            "active": active,
        }

    def _locations(
        self, company: Company, scene: Scene, heard: dict[str, Step]
    ) -> list[Step | Location | None]:
        simulated, positions = isinstance(self.room, Simulated), self.settings.positions
        if not self._is_tracked(company[0]):
            if simulated and positions.path:
                return [location_of(utterance) for utterance in company]
            return [speaker.location for speaker in scene.speakers]
        if len(company) == 1:
            tracked = [stored(tracker.locate, **heard)]
        else:
            both = stored(two_speakers.locate_both, **heard)
            if self.borrows(company[0]):  # one reference cannot name two outputs, so the room does
                truth = [speaker.location for speaker in scene.speakers]
                both = stored(two_speakers.in_order_of, found=both, known=truth)
            tracked = [stored(stages.item, items=both, index=index) for index in (0, 1)]
        # A simulated room's error stands for a tracker's, so it is not added to a real one's.
        return [
            t if simulated else self.room.misplaced(t, u)
            for t, u in zip(tracked, company, strict=True)
        ]

    def _is_tracked(self, utterance: Utterance) -> bool:
        known = isinstance(self.room, Simulated) or location_of(utterance)
        return self.settings.positions.tracker or not known
