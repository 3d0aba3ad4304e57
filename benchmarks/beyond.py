"""WPE against nara_wpe, and the systems beyond the paper's from audio in to audio out."""

from functools import partial

import numpy as np
from beambench.beamformers.cacgmm import cacgmm_mvdr
from beambench.beamformers.mvdr import superdirective
from beambench.beamformers.online import OnlineNegentropy
from beambench.beamformers.refinement import refined
from beambench.beamformers.weights import apply_weights
from beambench.experiment.targets import Target
from beambench.subband.steering import near_field
from beambench.subband.wpe import wpe
from material import BANK, circle, decibels, in_room
from nara_wpe.wpe import wpe_v8

from benchmarks.measuring import configured, fastest, speech

BEST, LONG = configured("best")
dereverberate = partial(wpe, **Target(BEST.dereverberator, ["subbands"]).options)


def best(recording, position):
    subbands, microphones = LONG.analyse(recording), circle(len(recording))
    steering = near_field(LONG.frequencies, microphones, position)
    start = superdirective(steering, LONG.frequencies, microphones)
    drier = dereverberate(subbands)
    return LONG.synthesise(apply_weights(refined(drier, start), drier), recording.shape[1])


def chime(recording):
    drier = dereverberate(LONG.analyse(recording))
    weights = cacgmm_mvdr(drier, LONG.frame_rate)
    return LONG.synthesise(apply_weights(weights, drier), recording.shape[1])


def online(recording, position):
    stream = OnlineNegentropy(circle(len(recording)))
    return stream.push(recording, {"position": position}), stream.finish()


def rows(root):
    for seconds, channels in (8, 8), (2, 8), (30, 8), (8, 4):
        recording, position = in_room(speech(root, seconds), 0, channels)
        subbands = BANK.analyse(recording)[4::8]  # both sides work band by band
        # At nara_wpe's default settings. It needs float64: in float32 its output is far off.
        pair = partial(wpe, subbands, 10, 3, 3), partial(wpe_v8, subbands.astype(np.complex128))
        (ours, naras), expected = fastest(*pair, repeats=2), pair[1]()
        systems = (
            partial(best, recording, position),
            partial(chime, recording),
            partial(online, recording, position),
        )
        speeds = [f"{seconds / spent:.0f}×" for spent in fastest(*systems, repeats=3)]
        yield {
            "Input": f"{seconds} s, {channels} channels",
            "WPE against nara_wpe": f"{naras / ours:.1f}×",
            "Difference": f"{decibels(pair[0]() - expected, expected):.0f} dB",
            **dict(
                zip(["`best`, real time", "`wpe_cacgmm_mvdr`", "`mn_online`"], speeds, strict=True)
            ),
        }
