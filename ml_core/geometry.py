"""The bird's parts and its box, in pixels of the upright, full-size photo.

A bird's parts travel as a (12, 2) array of x and y in the order of ``PARTS``, NaN where hidden.
"""

from typing import NamedTuple

PARTS = (
    "back",
    "beak",
    "belly",
    "breast",
    "crown",
    "eye",
    "forehead",
    "leg",
    "nape",
    "tail",
    "throat",
    "wing",
)
PART_INDEX = {name: index for index, name in enumerate(PARTS)}

type Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def from_corners(cls, left: float, top: float, right: float, bottom: float) -> Box:
        return cls(float(left), float(top), float(right - left), float(bottom - top))

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def longer_side(self) -> float:
        return max(self.width, self.height)

    def contains(self, point: Point) -> bool:
        return self.x <= point[0] <= self.right and self.y <= point[1] <= self.bottom

    def grown(self, margin: float) -> Box:
        """The box with ``margin`` pixels added on every side."""
        return Box.from_corners(
            self.x - margin, self.y - margin, self.right + margin, self.bottom + margin
        )

    def clipped(self, frame: Box) -> Box:
        """The part of the box inside ``frame``; it has no area when they do not meet."""
        left = min(max(self.x, frame.x), frame.right)
        top = min(max(self.y, frame.y), frame.bottom)
        right = max(min(self.right, frame.right), left)
        bottom = max(min(self.bottom, frame.bottom), top)
        return Box.from_corners(left, top, right, bottom)

    def overlap(self, other: Box) -> float:
        """Intersection over union."""
        shared = self.clipped(other).area
        return shared / (self.area + other.area - shared) if shared else 0.0
