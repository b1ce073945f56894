"""Which pixels are bird, and what colour and texture they have."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ml_core.arrays import Bools, Floats, Ints
from ml_core.classic.alignment import Points, Pose
from ml_core.classic.birds import Bird
from ml_core.classic.features import colour_cube
from ml_core.geometry import PART_INDEX

_TURNS = np.arange(96)
DISC: Points = np.sqrt((_TURNS + 0.5) / len(_TURNS)) * np.exp(1j * np.pi * (3 - 5**0.5) * _TURNS)
"""Points spread evenly over the unit disc, from the middle outward."""

BIRD_SIZE = 160
PART_RADIUS = 0.05
"""Of the bird's size."""
_HULLS = (
    ("forehead", "crown", "nape", "eye", "throat"),
    ("nape", "throat", "back", "breast", "wing"),
    ("back", "breast", "belly", "wing"),
    ("wing", "tail"),
)


class Surface:
    """A bird at one standard size, with a rough outline and a measure of its markings."""

    def __init__(self, bird: Bird) -> None:
        self.bird = bird
        self.scale = BIRD_SIZE / max(bird.pose.size, BIRD_SIZE / 4)
        shape = [max(round(side * self.scale), 1) for side in bird.pixels.shape[1::-1]]
        pixels = cv2.resize(bird.pixels, shape, interpolation=cv2.INTER_AREA)
        red, green, blue = (pixels.astype(np.uint16) >> 3).transpose(2, 0, 1)
        self.colours: Ints = red << 10 | green << 5 | blue
        """Indices into the colour cube."""
        self.on_bird = _outline(self.colours, Pose(bird.pose.parts * self.scale))
        self.near_bird = cv2.dilate(self.on_bird.astype(np.uint8), np.ones((11, 11), np.uint8)) > 0
        """The outline errs on the small side, and a shape lies on both sides of it."""
        light = colour_cube()[self.colours, 0].astype(np.float32)
        # Blurring within the outline keeps the bird's own edge from counting as a marking.
        inside = self.on_bird.astype(np.float32)
        fine, broad = (
            cv2.GaussianBlur(light * inside, (0, 0), sigma)
            / (cv2.GaussianBlur(inside, (0, 0), sigma) + 1e-6)
            for sigma in (0.7, 3)
        )
        self.markings: Floats = np.abs(fine - broad).astype(np.float16)


class Samples(NamedTuple):
    """What lies at some points of each bird: (birds, points)."""

    on_bird: Bools
    colours: Ints
    """Indices into the colour cube."""
    markings: Floats

    @property
    def lab(self) -> Floats:
        return colour_cube()[self.colours]


class Surfaces:
    """Many birds' surfaces, to be sampled all at once."""

    def __init__(self, surfaces: Sequence[Surface]) -> None:
        self.birds = [surface.bird for surface in surfaces]
        self.poses = [bird.pose for bird in self.birds]
        self.points = np.array([pose.points for pose in self.poses])
        self.sizes = np.array([max(pose.size, 1) for pose in self.poses])
        self._scales = np.array([[surface.scale] for surface in surfaces])
        self._heights, self._widths = np.array([s.colours.shape for s in surfaces]).T[:, :, None]
        areas = self._heights * self._widths
        self._starts = np.cumsum(areas, axis=0) - areas
        self._colours = np.concatenate([surface.colours.ravel() for surface in surfaces])
        self._on_bird = np.concatenate([surface.on_bird.ravel() for surface in surfaces])
        self._near_bird = np.concatenate([surface.near_bird.ravel() for surface in surfaces])
        self._markings = np.concatenate([s.markings.ravel() for s in surfaces], dtype=np.float32)

    def near_bird(self, parts: tuple[int, int], spots: Points) -> Bools:
        """Whether each spot of the crop that two parts align is on each bird, or at its edge."""
        alignments = (pose.align(*parts) for pose in self.poses)
        points = np.array([way.to_photo(spots) if way else spots * np.nan for way in alignments])
        places, inside = self._locate(points)
        return inside & self._near_bird[places]

    def sample(self, points: Points) -> Samples:
        """``points`` is (birds, points) in each bird's pixels. NaN counts as off the bird."""
        places, inside = self._locate(points)
        on_bird = inside & self._on_bird[places]
        return Samples(on_bird, self._colours[places], self._markings[places])

    def around(self, part: str) -> Samples:
        """The middle of a part."""
        centres = self.points[:, PART_INDEX[part], None]
        return self.sample(centres + PART_RADIUS * self.sizes[:, None] * DISC)

    def _locate(self, points: Points) -> tuple[Ints, Bools]:
        x, y = points.real * self._scales, points.imag * self._scales
        inside = (x >= 0) & (x < self._widths) & (y >= 0) & (y < self._heights)
        x, y = np.where(inside, [x, y], 0).astype(int)
        return self._starts + y * self._widths + x, inside


def _outline(colours: Ints, pose: Pose) -> Bools:
    """The hulls of the parts, grown into those nearby pixels that are coloured like them."""
    core = np.zeros(colours.shape, np.uint8)
    for names in _HULLS:
        corners = pose.parts[[PART_INDEX[name] for name in names]]
        corners = corners[~np.isnan(corners[:, 0])].astype(np.int32)
        if len(corners):
            hull = cv2.convexHull(corners)
            cv2.fillConvexPoly(core, hull, 1)
            cv2.polylines(core, [hull], True, 1, 2)
    away = cv2.distanceTransform(1 - core, cv2.DIST_L2, 3).clip(max=BIRD_SIZE) / BIRD_SIZE
    coarse = (colours >> 11) << 8 | (colours >> 6 & 15) << 4 | (colours >> 1 & 15)
    bird, background = (
        np.bincount(coarse[where], minlength=4096) / (where.sum() + 1) + 1e-4
        for where in (away == 0, away > 0.1)
    )
    likeness = np.clip(np.log(bird / background), -3, 2).astype(np.float32)[coarse]
    grown = (cv2.GaussianBlur(likeness, (0, 0), 1) + 1.5 - 35 * away > 0).astype(np.uint8)
    grown = np.asarray(cv2.erode(grown, np.ones((3, 3), np.uint8)), np.uint8) | core

    # A bill or a leg is thin and has its own colour, so only its very middle is trusted.
    beak, leg = pose.points[[PART_INDEX["beak"], PART_INDEX["leg"]]]
    face = pose.points[[PART_INDEX[name] for name in ("forehead", "eye", "throat")]]
    face = face[~np.isnan(face)]
    if len(face) and not np.isnan(beak):
        base = beak + 0.4 * (face.mean() - beak)
        cv2.line(grown, (int(beak.real), int(beak.imag)), (int(base.real), int(base.imag)), 1, 3)
    if not np.isnan(leg):
        cv2.circle(grown, (int(leg.real), int(leg.imag)), 2, 1, -1)
    return np.asarray(grown, bool)
