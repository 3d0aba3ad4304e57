"""Who is where, and when, in a recording of two speakers."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from beambench.arrays import SAMPLE_RATE, Complex, Real
from beambench.beamformers.weights import apply_weights
from beambench.positions.onsets import Onsets
from beambench.positions.tracker import strongest
from beambench.subband.steering import Location, bearing, towards, unit_vector

_EXPLAINED = 0.5  # the match above which a bin belongs to a speaker
_ABOVE_RIVAL = 0.3
_SMOOTHING_S, _MARGIN_S = 0.25, 0.45
_ACTIVE = 0.1  # of the speaker's count of bins in busy frames


def locate_both(samples: Real, microphones: Real) -> list[Location]:
    """The strongest speaker, then the strongest in the bins that the first does not explain."""
    onsets = Onsets(samples, microphones)
    phasors = onsets.phasors(onsets.busiest(2))
    first = strongest(phasors, microphones)
    unexplained = _match(phasors, onsets, microphones, first) < _EXPLAINED
    second = strongest(phasors * unexplained[:, None], microphones)
    # Each pulls the other's peak towards itself, until the bins are dealt out.
    mine = _match(phasors, onsets, microphones, first) > _match(
        phasors, onsets, microphones, second
    )
    return [strongest(phasors * own[:, None], microphones) for own in (mine, ~mine)]


def in_order_of(found: list[Location], known: list[Location]) -> list[Location]:
    """The two `found`, swapped if that brings their directions nearer to those `known`."""
    ours, theirs = (unit_vector(list(map(bearing, places))) for places in (found, known))
    nearness = ours @ theirs.T
    return found if np.trace(nearness) >= np.trace(nearness[::-1]) else found[::-1]


def active_span(
    samples: Real, microphones: Real, own: Location, rival: Location
) -> tuple[float, float]:
    """Seconds from a speaker's first word to the last; the whole, if none can be told apart."""
    onsets, seconds = Onsets(samples, microphones), samples.shape[1] / SAMPLE_RATE
    counts = []
    for frames in np.array_split(np.arange(onsets.frames), onsets.frames // 512 + 1):
        phasors = onsets.phasors(frames)
        mine, theirs = (_match(phasors, onsets, microphones, place) for place in (own, rival))
        counts.append(np.sum((mine > _EXPLAINED) & (mine > theirs + _ABOVE_RIVAL), axis=0))
    rate = SAMPLE_RATE / onsets.hop
    smoothed = uniform_filter1d(np.concatenate(counts).astype(float), round(_SMOOTHING_S * rate))
    busy = np.mean(np.sort(smoothed)[-round(rate / 2) :])
    if not len(times := np.flatnonzero(smoothed > _ACTIVE * busy + 1e-6) / rate):
        return 0, seconds
    return max(0, round(times[0] - _MARGIN_S, 2)), min(seconds, round(times[-1] + _MARGIN_S, 2))


def _match(phasors: Complex, onsets: Onsets, microphones: Real, place: Location) -> Real:
    """From 0 to 1, `(bands, frames)`: the share of each bin that comes from `place`."""
    steering = towards(onsets.frequencies, microphones, place)
    share: Real = np.abs(apply_weights(steering, phasors) / len(microphones)) ** 2
    return share
