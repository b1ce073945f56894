"""The 128 by 64 crop in which two parts lie level, 64 pixels apart (thesis 4.1.1).

Points are complex numbers here, so that a similarity transform is one multiplication.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ml_core.arrays import Floats
from ml_core.geometry import PART_INDEX

WIDTH, HEIGHT = 128, 64
FIRST_PART = 32 + 32j
SPAN = 64

type Points = NDArray[np.complex128]

HEAD = [PART_INDEX[part] for part in ("beak", "forehead", "crown", "nape", "eye", "throat")]
OUTLINE = [
    PART_INDEX[part]
    for part in ("beak", "forehead", "crown", "nape", "back", "tail", "belly", "breast", "throat")
]


def cell_centres(size: int) -> Points:
    """The middles of the crop's cells of this size: (rows, columns)."""
    y, x = np.mgrid[size // 2 : HEIGHT : size, size // 2 : WIDTH : size]
    centres: Points = x + 1j * y
    return centres


def as_points(parts: Floats) -> Points:
    return np.asarray(parts[..., 0] + 1j * parts[..., 1], np.complex128)


def bird_size(parts: Floats) -> float:
    """The greatest distance between two visible parts."""
    points = as_points(parts[~np.isnan(parts[:, 0])])
    return float(np.abs(points[:, None] - points).max(initial=0))


def _winding(parts: Floats, ring: list[int]) -> float:
    """The signed area of the ring's visible parts: positive when the bird faces left."""
    points = as_points(parts[ring])
    points = points[~np.isnan(points)]
    return float((points.conj() * np.roll(points, -1)).imag.sum())


class Alignment(NamedTuple):
    """Carries points between a crop and the photo that it was cut from."""

    origin: complex
    step: complex
    """Where one pixel along the crop leads in the photo."""
    mirrored: bool

    def to_photo(self, points: Points | complex) -> Points:
        offsets: Points = np.asarray(points) - FIRST_PART
        return self.origin + self.step * (offsets.conj() if self.mirrored else offsets)


class Pose:
    """One bird's parts, from which a crop can be aligned by any two.

    As in the thesis, birds are mirrored to face one way. The thesis goes by which eye shows; our
    parts have no left and right, so we go by the way the outline winds. The head, which may be
    turned, decides for itself.
    """

    def __init__(self, parts: Floats) -> None:
        self.parts = parts
        self.points = as_points(parts)
        self.size = bird_size(parts)
        nape_hidden = np.isnan(parts[PART_INDEX["nape"], 0])
        ring = [part for part in HEAD if nape_hidden or part != PART_INDEX["eye"]]
        self._body_mirrored = _winding(parts, OUTLINE) < 0
        self._head_mirrored = _winding(parts, ring) < 0

    def align(self, first: int, second: int) -> Alignment | None:
        """None if either part is hidden, or if both lie on one spot."""
        span = complex(self.points[second] - self.points[first])
        if not abs(span) > 0:
            return None
        on_head = first in HEAD and second in HEAD
        mirrored = self._head_mirrored if on_head else self._body_mirrored
        return Alignment(complex(self.points[first]), span / SPAN, mirrored)
