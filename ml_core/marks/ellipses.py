"""Where a mark lies, on any bird whose parts are known."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from ml_core.arrays import Bools, Floats
from ml_core.classic.alignment import Points, Pose
from ml_core.geometry import PART_INDEX

SMALLEST_RADIUS = 0.05
"""Of the bird's size, so that an ellipse can be seen."""
LARGEST_AREA = 0.12
"""Of the square on the bird's size, so that it still points at something."""


class Ellipse(NamedTuple):
    """As SVG draws it: ``<ellipse cx cy rx ry transform="rotate(angle cx cy)">``."""

    cx: float
    cy: float
    rx: float
    ry: float
    angle: float

    @property
    def centre(self) -> complex:
        return complex(self.cx, self.cy)

    @property
    def axis(self) -> complex:
        return cmath.rect(1, math.radians(self.angle))

    def contains(self, points: Points) -> Bools:
        offsets = (points - self.centre) / self.axis
        return (offsets.real / self.rx) ** 2 + (offsets.imag / self.ry) ** 2 <= 1

    def spread(self, disc: Points) -> Points:
        """Points of the unit disc, carried onto the ellipse."""
        return self.centre + self.axis * (self.rx * disc.real + 1j * self.ry * disc.imag)


class Region(NamedTuple):
    """An ellipse in the crop that two parts align."""

    first: str
    second: str
    ellipse: Ellipse

    def on_pose(self, pose: Pose) -> Ellipse | None:
        alignment = pose.align(PART_INDEX[self.first], PART_INDEX[self.second])
        if alignment is None:
            return None
        centre = complex(alignment.to_photo(self.ellipse.centre))
        axis = complex(alignment.to_photo(self.ellipse.centre + self.ellipse.axis)) - centre
        rx, ry = (
            max(radius * abs(axis), SMALLEST_RADIUS * pose.size)
            for radius in (self.ellipse.rx, self.ellipse.ry)
        )
        shrink = min(1, pose.size * math.sqrt(LARGEST_AREA / (math.pi * rx * ry)))
        angle = math.degrees(cmath.phase(axis))
        return Ellipse(centre.real, centre.imag, rx * shrink, ry * shrink, angle)


def place_ellipse(region: Region, part: str, parts: Floats) -> Ellipse | None:
    """The mark's ellipse on a bird with these (12, 2) parts, in the parts' own pixels.

    Where an aligning part is hidden, it is a circle on the part that the mark is named after.
    Where that is hidden too, the mark cannot be shown.
    """
    pose = Pose(parts)
    ellipse = region.on_pose(pose)
    x, y = parts[PART_INDEX[part]]
    if ellipse is None and pose.size and not np.isnan(x):
        radius = 2 * SMALLEST_RADIUS * pose.size
        ellipse = Ellipse(x, y, radius, radius, 0)
    return Ellipse(*(round(float(value), 1) for value in ellipse)) if ellipse else None
