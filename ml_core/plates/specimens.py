"""The photos that a plate is painted from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ml_core.arrays import Floats, Pixels
from ml_core.backbone import PATCH, grid_for
from ml_core.geometry import PART_INDEX, Box
from ml_core.imaging import Photo

TOKENS = 420
MARGIN = 0.07


def indices(*names: str) -> list[int]:
    return [PART_INDEX[name] for name in names]


BEAK, EYE, LEG, TAIL = indices("beak", "eye", "leg", "tail")
HEAD = indices("crown", "eye", "forehead", "nape", "throat")
BODY = indices("back", "belly", "breast", "wing")


@dataclass(frozen=True)
class Specimen:
    """One photo of a bird, opened only if it is needed."""

    key: str
    open: Callable[[], Photo]
    box: Box
    parts: Floats
    plumage: str = ""
    """What its labels call it, such as "Adult male"."""
    loose: bool = False
    """Whether it may really show a close relative."""


@dataclass(frozen=True)
class View:
    """A specimen's bird, facing left, at the size that the backbone reads."""

    specimen: Specimen
    pixels: Pixels
    parts: Floats
    resolution: float
    """The photo's pixels to each of the view's, along a side."""


def viewing_size(region: Box) -> tuple[int, int]:
    columns, rows = grid_for(region.width, region.height, TOKENS)
    return columns * PATCH, rows * PATCH


def view_of(specimen: Specimen) -> View:
    photo = specimen.open()
    region = specimen.box.grown(MARGIN * specimen.box.longer_side).clipped(photo.frame)
    width, height = viewing_size(region)
    pixels = photo.render(region, width, height)
    parts = (specimen.parts - region[:2]) * (width / region.width, height / region.height)
    if faces_right(parts):
        pixels = np.ascontiguousarray(pixels[:, ::-1])
        parts = parts * (-1, 1) + (width - 1, 0)
    return View(specimen, pixels, parts, region.width / width)


def visible(parts: Floats) -> Floats:
    return parts[~np.isnan(parts[:, 0])]


def centre_of(parts: Floats, chosen: list[int]) -> Floats:
    """The middle of the chosen parts, or of all parts if those are hidden."""
    seen = visible(parts[chosen])
    return np.asarray((seen if len(seen) else visible(parts)).mean(0))


def faces_right(parts: Floats) -> bool:
    """Judged by the head, and by the body where the head is turned to the camera."""
    head = centre_of(parts, [BEAK]) - centre_of(parts, indices("crown", "eye", "nape"))
    body = centre_of(parts, indices("breast", "throat")) - centre_of(parts, indices("tail", "wing"))
    return bool(head[0] + 0.15 * body[0] > 0)
