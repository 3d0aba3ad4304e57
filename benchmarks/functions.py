"""Each public function, in multiples of real time, as the length and the channels vary."""

from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import soundfile
import soxr
from beambench import audio
from beambench.beamformers.cacgmm import cacgmm_mvdr
from beambench.beamformers.gev import gev
from beambench.beamformers.mvdr import mvdr, superdirective
from beambench.beamformers.negentropy import mn_gamma, mn_gg1, mn_gg2
from beambench.beamformers.oracle import oracle
from beambench.beamformers.refinement import refined
from beambench.beamformers.separation import gss, mmi
from beambench.beamformers.weights import apply_weights
from beambench.experiment.stages import both_steerings
from beambench.features.warped_mvdr import cepstra
from beambench.positions.tracker import locate
from beambench.positions.two_speakers import active_span, locate_both
from beambench.shapes import look_up
from beambench.subband.postfilter import zelinski
from beambench.subband.steering import towards
from beambench.subband.wpe import wpe
from material import BANK, circle, in_room

from benchmarks.beyond import online
from benchmarks.measuring import best_time, speech

SIZES = (2, 2), (10, 8), (1, 8), (600, 8), (10, 2), (10, 32)  # the first only loads the code
SHAPES = [look_up(BANK.frequencies, part=part) for part in ("magnitude", "real", "imaginary")]


def calls(dry, channels, folder):
    samples, position = in_room(dry, 0, channels)
    microphones, places = circle(channels), [{"position": position}, {"direction": [60, 20]}]
    both = both_steerings([towards(BANK.frequencies, microphones, place) for place in places])
    subbands, steering = BANK.analyse(samples), both[:, 0]
    weights = superdirective(steering, BANK.frequencies, microphones)
    output = apply_weights(weights, subbands)
    soundfile.write(narrow := Path(folder, "16.wav"), samples.T, 16000)
    soundfile.write(wide := Path(folder, "48.wav"), soxr.resample(samples.T, 1, 3), 48000)
    return {
        "`audio.read`": lambda: audio.read([narrow]),
        "The same, from 48 kHz": lambda: audio.read([wide]),
        "`reverberate` and `mix`": lambda: in_room(dry, 0, channels),
        "`locate`": lambda: locate(samples, microphones),
        "`locate_both`": lambda: locate_both(samples, microphones),
        "`active_span`": lambda: active_span(samples, microphones, *places),
        "`analyse`": lambda: BANK.analyse(samples),
        "`apply_weights`": lambda: apply_weights(weights, subbands),
        "`zelinski`": lambda: zelinski(subbands, steering),
        "`synthesise`": lambda: BANK.synthesise(output, len(dry)),
        "`superdirective`": lambda: superdirective(steering, BANK.frequencies, microphones),
        "`mvdr`": lambda: mvdr(subbands, steering, BANK.frame_rate),
        "`gev`": lambda: gev(subbands, steering, BANK.frame_rate),
        "`mn_gg1`": lambda: mn_gg1(subbands, steering, SHAPES[0]),
        "`mn_gg2`": lambda: mn_gg2(subbands, steering, *SHAPES[1:]),
        "`mn_gamma`": lambda: mn_gamma(subbands, steering),
        "`OnlineNegentropy`": lambda: online(samples, position),
        "`wpe`, 5 taps twice": lambda: wpe(subbands, 5, 2, 2),
        "`refined`": lambda: refined(subbands, weights),
        "`cacgmm_mvdr`": lambda: cacgmm_mvdr(subbands, BANK.frame_rate),
        "`oracle`": lambda: oracle(samples, dry, BANK),
        "`gss`": lambda: gss(subbands, both),
        "`mmi`, Gaussian": lambda: mmi(subbands, both, "gaussian"),
        "`mmi`, K₀": lambda: mmi(subbands, both, "k0"),
        "`cepstra`": lambda: cepstra(dry),
    }


def rows(root):
    speeds = defaultdict(dict)
    for seconds, channels in SIZES:
        with TemporaryDirectory() as folder:
            for name, call in calls(speech(root, seconds, 7), channels, folder).items():
                speed = float(f"{seconds / best_time(call):.2g}")
                speeds[name][f"{seconds} s, {channels} ch"] = f"{speed:,.{int(speed < 10)}f}"
    for name, cells in speeds.items():
        yield {"Function": name} | dict(list(cells.items())[1:])
