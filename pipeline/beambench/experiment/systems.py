"""A system's configuration, as the steps from a recording to its audio."""

from typing import Any, NamedTuple

from msgspec.structs import asdict

from beambench import outside
from beambench.beamformers.weights import apply_weights
from beambench.errors import InputError, concerning
from beambench.experiment import stages
from beambench.experiment.settings import Options, Settings
from beambench.experiment.steps import Keep, Step, stored, transient
from beambench.experiment.targets import Target, convert
from beambench.scoring.table import ORACLE
from beambench.subband.filterbank import FilterBank
from beambench.subband.steering import towards

BEAMFORMER_INPUTS = "subbands", "steering", "frequencies", "microphones", "frame_rate"
POSTFILTER_INPUTS = *BEAMFORMER_INPUTS, "weights", "output"
ENHANCER_INPUTS = "recording", "samples", "microphones", "location", "bank", "close_talk"
_GEOMETRIC = {"steering", "microphones", "location"}


class Signal(NamedTuple):
    """What a system makes of an utterance."""

    id: str
    audio: Step
    solution: Step | None = None
    faults: Step | None = None
    uncut: Step | None = None  # if `audio` is the speaker's active span alone
    close_talk: Step | None = None


class FrontEnd:
    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name
        self.system = system = settings.system[name]
        bank = asdict(system.filterbank or settings.filterbank)
        self.bank, self._bank = FilterBank(**bank), Step(Keep.JOB, FilterBank, bank)
        self._plane_waves = settings.steering == "far_field"
        self.finished = outside.Finished(system.audio) if system.audio else None
        self._enhancer = _target(system.enhancer, ENHANCER_INPUTS)
        self._dereverberator = _target(system.dereverberator, BEAMFORMER_INPUTS)
        self._beamformer = _target(system.beamformer or system.separator, BEAMFORMER_INPUTS)
        with concerning("postfilter"):
            options = dict(system.postfilter or {})
            enabled = convert(options.pop("enabled", True), bool)
            self.postfilter = _target(options if enabled else None, POSTFILTER_INPUTS)

        targets = self._enhancer, self._dereverberator, self._beamformer, self.postfilter
        needs = {need for target in targets if target for need in target.needs}
        self.needs_geometry = bool(needs & _GEOMETRIC or system.separator)
        self.needs_close_talk = system.close_talk or "close_talk" in needs
        if "close_talk" in needs and ORACLE not in name:
            raise InputError(f"it sees the close-talk signal, so its name must have `{ORACLE}`")

    def signal(self, name: str, shared: dict[str, Any]) -> Signal:
        """`shared` has the steps that all systems have in common."""
        signal = self._whole(name, shared)._replace(close_talk=shared["close_talk"])
        if shared["active"] and not (self.finished or self.system.close_talk):
            span = stored(stages.during, samples=signal.audio, active=shared["active"])
            return signal._replace(audio=span, uncut=signal.audio)
        return signal

    def _whole(self, name: str, shared: dict[str, Any]) -> Signal:
        if self._beamformer:
            return Signal(name, *self._beamformed(self._beamformer, shared), shared["faults"])
        if self._enhancer:
            returned = self._enhancer.step(Keep.JOB, shared | {"bank": self._bank})
            faults = shared["faults"] if "samples" in self._enhancer.needs else None
            return Signal(name, stored(stages.checked_audio, returned=returned), faults=faults)
        if self.finished:
            return Signal(name, stored(outside.single_channel, path=self.finished.file(name)))
        if number := self.system.channel:
            return Signal(
                name, stored(stages.channel, recording=shared["recording"], number=number)
            )
        return Signal(name, shared["close_talk"])

    def _beamformed(self, beamformer: Target, shared: dict[str, Any]) -> tuple[Step, Step]:
        samples, frequencies = shared["samples"], self.bank.frequencies
        subbands = transient(stages.analyse, bank=self._bank, samples=samples)
        common = {"frequencies": frequencies, "microphones": shared["microphones"]}
        steerings = [
            transient(towards, **common, location=location, plane_waves=self._plane_waves)
            for location in shared["locations"]
        ]
        own = shared["own"]
        steering = steerings[own] if self.needs_geometry else None
        inputs = shared | {
            "subbands": subbands,
            "steering": steering,
            "frequencies": frequencies,
            "frame_rate": self.bank.frame_rate,
        }
        if self._dereverberator:
            drier = self._dereverberator.step(Keep.JOB, inputs)
            inputs["subbands"] = subbands = transient(
                stages.checked_subbands, returned=drier, like=subbands
            )

        sounding = transient(stages.sounding, bank=self._bank, samples=samples, subbands=subbands)
        if self.system.separator:  # its steps are the same for both speakers
            steering = transient(stages.both_steerings, steerings=steerings)
        found = beamformer.step(Keep.JOB, inputs | {"subbands": sounding, "steering": steering})
        solution = stored(stages.solution, found=found, subbands=subbands, steering=steering)
        if self.system.separator:
            solution = stored(stages.one_of_two, found=solution, own=own)
        weights = transient(stages.weights_of, solution=solution)
        output = transient(apply_weights, weights=weights, subbands=subbands)
        gain = None
        if self.postfilter:
            gain = self.postfilter.step(Keep.JOB, inputs | {"weights": weights, "output": output})
        audio = stored(stages.synthesise, bank=self._bank, output=output, gain=gain, like=samples)
        return audio, solution


def _target(options: Options | None, offered: tuple[str, ...]) -> Target | None:
    return Target(options, offered) if options else None
