"""Two speakers, from audio to audio, against AuxIVA. Each has the settings of its system."""

from functools import partial

from beambench.beamformers.auxiva import auxiva
from beambench.beamformers.mvdr import diffuse_covariance
from beambench.beamformers.separation import gss, mmi
from beambench.beamformers.weights import apply_weights
from beambench.experiment.stages import both_steerings
from beambench.subband.filterbank import FilterBank
from beambench.subband.steering import near_field
from material import BANK, circle, in_room

from benchmarks.measuring import fastest, speech

LONG = FilterBank(1024, 2, 256)


def from_superdirective(subbands, steering):
    noise = diffuse_covariance(LONG.frequencies, circle(subbands.shape[1]))
    return mmi(subbands, steering, "k0", noise=noise).weights


SYSTEMS = {
    "auxiva": (FilterBank(2048, 2, 512), auxiva),
    "gss": (BANK, lambda *given: gss(*given).weights),
    "mmi_gaussian": (BANK, lambda *given: mmi(*given, "gaussian").weights),
    "mmi_k0": (BANK, lambda *given: mmi(*given, "k0").weights),
    "mmi_superdirective": (LONG, from_superdirective),
}


def separate(bank, separator, recording, positions):
    subbands, microphones = bank.analyse(recording), circle(len(recording))
    steering = both_steerings([near_field(bank.frequencies, microphones, p) for p in positions])
    both = separator(subbands, steering).swapaxes(0, 1)
    return [bank.synthesise(apply_weights(own, subbands), recording.shape[1]) for own in both]


def rows(root):
    for seconds, channels in (8, 8), (2, 8), (30, 8), (8, 4):
        scenes = (in_room(speech(root, seconds, n), n, channels, seed=str(n)) for n in (0, 2))
        heard, positions = zip(*scenes, strict=True)
        calls = (partial(separate, *system, sum(heard), positions) for system in SYSTEMS.values())
        spent = dict(zip(SYSTEMS, fastest(*calls, repeats=2), strict=True))
        yield {
            "Input": f"{seconds} s, {channels} channels",
            **{f"`{name}`": f"{seconds / time:.0f}×" for name, time in spent.items()},
            "`mmi_k0` against `auxiva`": f"{spent['auxiva'] / spent['mmi_k0']:.1f}×",
        }
