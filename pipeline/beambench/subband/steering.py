"""Array geometry: steering vectors and the coherence of a diffuse field.

Coordinates are metres from the array's centre. Azimuth runs counter-clockwise from +x, and
elevation up from the horizontal, both in degrees.
"""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike

from beambench.arrays import Complex, Real

SPEED_OF_SOUND = 343.74


class Location(TypedDict, total=False):
    """A position or a direction. A track has rows of seconds, then one of the two."""

    position: Sequence[float]
    direction: Sequence[float]
    track: Sequence[Sequence[float]]


def unit_vector(direction: ArrayLike) -> Real:
    """`(..., [azimuth, elevation])` → `(..., [x, y, z])`."""
    azimuth, elevation = np.moveaxis(np.radians(direction), -1, 0)
    level = np.cos(elevation)
    return np.stack([level * np.cos(azimuth), level * np.sin(azimuth), np.sin(elevation)], -1)


def direction_of(position: ArrayLike) -> tuple[float, float]:
    """The azimuth and elevation of a point.

    >>> direction_of([0, 1, 1])
    (90.0, 45.0)
    """
    x, y, z = np.asarray(position)
    return float(np.degrees(np.arctan2(y, x))), float(np.degrees(np.arctan2(z, np.hypot(x, y))))


def bearing(location: Location) -> Sequence[float]:
    """Its azimuth and elevation."""
    return location.get("direction") or direction_of(location["position"])


def width_of(microphones: Real) -> float:
    """The greatest distance between two of them."""
    return float(np.linalg.norm(microphones[:, None] - microphones, axis=-1).max())


def near_field(frequencies: Real, microphones: Real, position: ArrayLike) -> Complex:
    """Steering vectors `(bands, channels)` with the delays of a spherical wave from `position`."""
    paths = np.linalg.norm(microphones - np.asarray(position), axis=1)
    return _phases(frequencies, paths - np.linalg.norm(np.asarray(position)))


def far_field(frequencies: Real, microphones: Real, direction: ArrayLike) -> Complex:
    """Steering vectors `(bands, channels)` with the delays of a plane wave from `direction`."""
    return _phases(frequencies, -microphones @ unit_vector(direction))


def towards(
    frequencies: Real, microphones: Real, location: Location, plane_waves: bool = False
) -> Complex:
    """Steering vectors: of a spherical wave from a position, or of a plane one from a direction."""
    if plane_waves or "position" not in location:
        return far_field(frequencies, microphones, bearing(location))
    return near_field(frequencies, microphones, location["position"])


def diffuse_coherence(frequencies: Real, microphones: Real) -> Real:
    """sinc(2fd/c), `(bands, channels, channels)`: the coherence of spherically isotropic noise."""
    distances = np.linalg.norm(microphones[:, None] - microphones, axis=-1)
    return np.sinc(2 * frequencies[:, None, None] * distances / SPEED_OF_SOUND)


def _phases(frequencies: Real, extra_paths: Real) -> Complex:
    return np.exp(-2j * np.pi * np.outer(frequencies, extra_paths) / SPEED_OF_SOUND)
