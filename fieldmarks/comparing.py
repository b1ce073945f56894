"""A pair's marks, turned to face the way that they were asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fieldmarks.models import Comparison, FieldMark, Note, Plate
from fieldmarks.requests import needs_computing, request_marks
from ml_core.arrays import Floats
from ml_core.colours import from_hex
from ml_core.geometry import PARTS
from ml_core.marks.ellipses import Ellipse, Region, place_ellipse
from ml_core.marks.wording import PART_LABELS
from species.models import ReferencePhoto, Species


@dataclass(frozen=True)
class MarkView:
    part: str
    kind: str
    text: str
    colors: list[str]
    """Two colour words for a colour mark; empty for a pattern."""
    swatches: list[str]
    """Two ``#rrggbb``, or empty."""
    held: float
    approved: bool
    photos: list[ReferencePhoto]
    """The two best examples, or empty where this site lacks either."""
    region: Region

    @property
    def part_label(self) -> str:
        return PART_LABELS[self.part]

    def ellipse_on(self, parts: Mapping[str, Sequence[float]] | None) -> Ellipse | None:
        """On a plate or any photo, given its ``{part: [x, y]}``. None where the place is hidden."""
        points: Floats = np.array([(parts or {}).get(part, (np.nan, np.nan)) for part in PARTS])
        return place_ellipse(self.region, self.part, points)


@dataclass(frozen=True)
class SideView:
    species: Species
    plate: Plate | None
    """The plate nearest to the plumage that the marks describe."""
    plumage: str = ""
    """Its name, where the photos' labels give one."""
    one_of_several: bool = False
    """The species has another plumage, for which the marks may not hold."""
    photo_count: int = 0


@dataclass(frozen=True)
class PairView:
    state: str
    """A ``Comparison.State``."""
    sides: list[SideView]
    marks: list[MarkView] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


def compare(one: Species, other: Species, request: bool = True) -> PairView:
    """How to tell two different species apart. Every pair of values is ``one``'s, then ``other``'s.

    Marks that are missing are queued for computing if the site has the photos, unless ``request``
    is false.
    """
    comparison = Comparison.objects.between(one, other).first()
    state = comparison.state if comparison else Comparison.State.TOO_FEW_PHOTOS
    if needs_computing(comparison, one, other):
        state = Comparison.State.COMPUTING
        if request:
            request_marks(one, other)
    plates = list(Plate.objects.filter(species__in=(one, other)))
    if comparison is None:
        return PairView(state, [_side(species, plates, {}) for species in (one, other)])

    way = 1 if comparison.first_id == one.pk else -1
    comparison.first, comparison.second = (one, other)[::way]
    plumages = comparison.plumages[::way] or [{}, {}]
    marks = mark_views([mark for mark in comparison.marks.all() if not mark.hidden], way)
    if marks:
        state = Comparison.State.READY
    elif state == Comparison.State.READY:
        state = Comparison.State.NO_RELIABLE_MARK
    sides = [_side(one, plates, plumages[0]), _side(other, plates, plumages[1])]
    return PairView(state, sides, marks, list(comparison.notes.all()))


def mark_views(marks: list[FieldMark], way: int = 1) -> list[MarkView]:
    """With a ``way`` of -1, the second species comes first."""
    digests = [digest for mark in marks for digest in mark.examples]
    found = ReferencePhoto.objects.for_display().filter(digest__in=digests)
    photos = {(photo.species_id, photo.digest): photo for photo in found}
    views = []
    for mark in marks:
        keys = zip(mark.comparison.species_ids, mark.examples, strict=False)
        examples = [photos[key] for key in keys if key in photos]
        first, second, ellipse = mark.region
        views.append(
            MarkView(
                part=mark.part,
                kind=mark.kind,
                text=mark.wording or mark.computed_text(swapped=way < 0),
                colors=mark.colours[::way],
                swatches=mark.swatches[::way],
                held=mark.held,
                approved=mark.approved,
                photos=examples[::way] if len(examples) == 2 else [],
                region=Region(first, second, Ellipse(*ellipse)),
            )
        )
    return views


def _side(species: Species, plates: list[Plate], plumage: dict[str, Any]) -> SideView:
    own = [plate for plate in plates if plate.species_id == species.pk]
    if not plumage:
        return SideView(species, own[0] if own else None)

    def unlikeness(plate: Plate) -> float:
        gaps = [
            np.linalg.norm(from_hex(colour) - from_hex(plumage["colours"][part]))
            for part, colour in plate.colours.items()
            if part in plumage["colours"]
        ]
        return float(np.mean(gaps)) if gaps else np.inf

    return SideView(
        species,
        plate=min(own, key=unlikeness) if len(own) > 1 else next(iter(own), None),
        plumage=plumage["name"],
        one_of_several=plumage["one_of_several"],
        photo_count=plumage["photo_count"],
    )
