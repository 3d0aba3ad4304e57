"""Two speakers, from audio to audio, against AuxIVA. Each has the settings of its system."""

from functools import partial

from beambench.beamformers.weights import apply_weights
from beambench.experiment.stages import both_steerings
from beambench.experiment.systems import BEAMFORMER_INPUTS
from beambench.experiment.targets import Target
from beambench.subband.steering import near_field
from material import circle, in_room

from benchmarks.measuring import configured, fastest, speech

SYSTEMS = (
    "auxiva",
    "gss",
    "mmi_gaussian",
    "mmi_k0",
    "mmi_superdirective",
    "wpe_auxiva",
    "wpe_mmi_refined",
)


def call(target, inputs):
    """Directly, where the pipeline would go through its steps."""
    options = {
        k: call(v, inputs) if isinstance(v, Target) else v for k, v in target.options.items()
    }
    return target.function(**{name: inputs[name] for name in target.inputs}, **options)


def separator(name):
    system, bank = configured(name)
    dereverberator, weigh = (
        part and Target(part, BEAMFORMER_INPUTS)
        for part in (system.dereverberator, system.separator)
    )

    def separate(recording, positions):
        subbands, microphones = bank.analyse(recording), circle(len(recording))
        if dereverberator:
            subbands = call(dereverberator, {"subbands": subbands})
        array = {"frequencies": bank.frequencies, "microphones": microphones}
        steering = both_steerings([near_field(**array, position=p) for p in positions])
        found = call(weigh, array | {"subbands": subbands, "steering": steering})
        both = getattr(found, "weights", found).swapaxes(0, 1)
        return [bank.synthesise(apply_weights(own, subbands), recording.shape[1]) for own in both]

    return separate


def rows(root):
    separators = [separator(name) for name in SYSTEMS]
    for seconds, channels in (8, 8), (2, 8), (30, 8), (8, 4):
        scenes = (in_room(speech(root, seconds, n), n, channels, seed=str(n)) for n in (0, 2))
        heard, positions = zip(*scenes, strict=True)
        calls = (partial(separate, sum(heard), positions) for separate in separators)
        spent = dict(zip(SYSTEMS, fastest(*calls, repeats=2), strict=True))
        yield {
            "Input": f"{seconds} s, {channels} channels",
            **{f"`{name}`": f"{seconds / time:.0f}×" for name, time in spent.items()},
            "`mmi_k0` against `auxiva`": f"{spent['auxiva'] / spent['mmi_k0']:.1f}×",
        }
