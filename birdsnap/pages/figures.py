"""Pictures with numbered field marks drawn on them."""

import cmath
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from fieldmarks.models import Plate
from fieldmarks.queries import MarkView
from ml_core.geometry import Box
from ml_core.marks.ellipses import Ellipse
from species.models import ReferencePhoto

type Parts = Mapping[str, Sequence[float]]
type NumberedMarks = Iterable[tuple[int, MarkView]]

BADGE_RADIUS = 0.027
"""Of the figure's side."""


class Ring(NamedTuple):
    number: int
    ellipse: Ellipse
    badge_x: float
    badge_y: float


class Figure(NamedTuple):
    """A square ``view`` of a picture. Everything is in the picture's own pixels."""

    kind: str
    url: str
    width: int
    height: int
    view: Box
    rings: list[Ring]

    @property
    def badge_radius(self) -> float:
        return round(BADGE_RADIUS * self.view.width, 1)

    @property
    def type_size(self) -> float:
        return round(1.3 * self.badge_radius, 1)


def plate_figure(plate: Plate, marks: NumberedMarks) -> Figure:
    """A borrowed grey outline has no plumage to point at, so it gets no rings."""
    view = _square_round(Box(0, 0, plate.width, plate.height))
    rings = [] if plate.kind == Plate.Kind.OUTLINE else _rings(marks, plate.parts, view)
    return Figure("plate", plate.get_absolute_url(), plate.width, plate.height, view, rings)


def reference_figure(photo: ReferencePhoto, marks: NumberedMarks) -> Figure:
    size = photo.width, photo.height
    return photo_figure(photo.url(), size, photo.bird_box(), photo.parts, marks)


def photo_figure(
    url: str, size: tuple[int, int], bird: Box | None, parts: Parts | None, marks: NumberedMarks
) -> Figure:
    """Close on the bird, and within the photo as far as it can be."""
    view = _square_round(bird or Box(0, 0, *size))
    x, y = (
        min(max(start, 0), length - view.width)
        if view.width < length
        else (length - view.width) / 2
        for start, length in zip(view[:2], size, strict=True)
    )
    view = view._replace(x=round(x), y=round(y))
    return Figure("photo", url, *size, view, _rings(marks, parts, view))


def _square_round(box: Box) -> Box:
    side = round(box.longer_side * 1.16)
    left, top = box.x + (box.width - side) / 2, box.y + (box.height - side) / 2
    return Box(round(left), round(top), side, side)


def _rings(marks: NumberedMarks, parts: Parts | None, view: Box) -> list[Ring]:
    placed = [(number, ellipse) for number, mark in marks if (ellipse := mark.ellipse_on(parts))]
    radius = BADGE_RADIUS * view.width
    rings: list[Ring] = []
    for number, ellipse in placed:
        taken = [(one.centre, max(one.rx, one.ry)) for _, one in placed if one is not ellipse]
        taken += [(complex(ring.badge_x, ring.badge_y), radius) for ring in rings]
        spots = _badge_spots(ellipse, view, radius)
        clear = (s for s in spots if all(abs(s - at) > size + 1.5 * radius for at, size in taken))
        spot = next(clear, spots[0])
        rings.append(Ring(number, ellipse, round(spot.real, 1), round(spot.imag, 1)))
    return rings


def _badge_spots(ellipse: Ellipse, view: Box, radius: float) -> list[complex]:
    """Round the ellipse's edge, starting on the side away from the middle of the bird."""
    middle = complex(view.x + view.width / 2, view.y + view.height / 2)
    outward = cmath.phase(ellipse.centre - middle)
    spots = []
    for eighths in (0, 1, -1, 2, -2, 3, -3, 4):
        way = cmath.rect(1, outward + eighths * cmath.pi / 4)
        along = way / ellipse.axis
        edge = 1 / abs(complex(along.real / ellipse.rx, along.imag / ellipse.ry))
        spot = ellipse.centre + way * (edge + radius)
        x, y, *_ = Box(spot.real, spot.imag, 0, 0).clipped(view.grown(-1.2 * radius))
        spots.append(complex(x, y))
    return spots
