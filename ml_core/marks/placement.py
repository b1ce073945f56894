"""Where on the birds a POOF's evidence lies."""

from dataclasses import dataclass

import cv2
import numpy as np

from ml_core.arrays import Bools, Floats, Ints
from ml_core.classic.alignment import Points, cell_centres
from ml_core.classic.features import GRIDS
from ml_core.geometry import PARTS
from ml_core.marks.candidates import Candidate
from ml_core.marks.ellipses import Ellipse, Region
from ml_core.marks.surfaces import DISC, Surfaces

STEP = 4
_SPOTS = cell_centres(STEP)
PHOTOS_FOR_OVERLAP = 12
# "Face" takes in the cheek and the eyebrow, and a wing is large; bill and legs are thin.
_REACHES = {"eye": 1.5, "wing": 1.2, "beak": 0.7, "leg": 0.5}
_REACH = np.array([_REACHES.get(part, 1) for part in PARTS])


@dataclass
class Placement:
    region: Region
    ellipses: list[Ellipse | None]
    """On each bird."""
    points: Points
    """(birds, points) spread over each ellipse, from the middle out; NaN where there is none."""
    part: int
    """The part that the ellipse is mostly nearest to."""
    on_part: Bools
    """Which of the points are nearest to that part."""
    on_bird: float
    """The share of the evidence that lies on the bird and not on the background."""

    def tanimoto(self, other: Placement) -> float:
        """The two ellipses' intersection over their union, averaged over the birds (thesis 6.6)."""
        overlaps = []
        for bird in range(0, len(self.points), max(len(self.points) // PHOTOS_FOR_OVERLAP, 1)):
            if (ours := self.ellipses[bird]) and (theirs := other.ellipses[bird]):
                areas = ours.rx * ours.ry, theirs.rx * theirs.ry
                shared = min(areas[0] * theirs.contains(self.points[bird]).mean(), areas[1])
                overlaps.append(shared / (sum(areas) - shared))
        return float(np.mean(overlaps)) if overlaps else 0.0


def evidence_map(evidence: Floats) -> Floats:
    """Both grids' cells merged and blurred a little, at one value every ``STEP`` pixels."""
    merged = np.zeros(_SPOTS.shape, np.float32)
    for cells, (rows, columns) in zip(np.split(evidence, [np.prod(GRIDS[0])]), GRIDS, strict=True):
        repeat = len(merged) // rows
        merged += cells.reshape(rows, columns).repeat(repeat, 0).repeat(repeat, 1) / repeat
    return np.asarray(cv2.GaussianBlur(merged, (0, 0), 1), np.float32)


def fit_ellipse(heights: Floats) -> Ellipse:
    """The ellipse of the blob round the peak, down to half its height."""
    _, blobs = cv2.connectedComponents((heights >= heights.max() / 2).astype(np.uint8))
    spots = _SPOTS[blobs == blobs.flat[heights.argmax()]]
    spread = np.cov([spots.real, spots.imag], ddof=0) + np.eye(2) * STEP**2 / 12
    (minor, major), axes = np.linalg.eigh(spread)
    angle = np.degrees(np.arctan2(axes[1, 1], axes[0, 1])) % 180
    values = spots.real.mean(), spots.imag.mean(), 2 * major**0.5, 2 * minor**0.5, angle
    return Ellipse(*(round(float(value), 1) for value in values))


def place(candidate: Candidate, surfaces: Surfaces) -> Placement:
    heights = evidence_map(candidate.evidence)
    first, second = candidate.parts
    region = Region(PARTS[first], PARTS[second], fit_ellipse(heights))
    ellipses = [region.on_pose(pose) for pose in surfaces.poses]
    shown = np.array([ellipse is not None for ellipse in ellipses])
    points = np.full((len(ellipses), len(DISC)), np.nan, complex)
    points[shown] = [ellipse.spread(DISC) for ellipse in ellipses if ellipse]

    nearest = _nearest_parts(points, surfaces)
    part = int(np.bincount(nearest[shown, : len(DISC) // 3].ravel()).argmax())
    strong = heights >= heights.max() / 4
    on_bird = surfaces.near_bird(candidate.parts, _SPOTS[strong])[shown].mean(axis=0)
    share = float(np.average(on_bird, weights=heights[strong] + 1e-12))
    return Placement(region, ellipses, points, part, nearest == part, share)


def _nearest_parts(points: Points, surfaces: Surfaces) -> Ints:
    gaps = np.abs(points[:, :, None] - surfaces.points[:, None]) / _REACH
    nearest: Ints = np.where(np.isnan(gaps), np.inf, gaps).argmin(axis=2)
    return nearest
