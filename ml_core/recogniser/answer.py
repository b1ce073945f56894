"""What the recogniser is asked, and what it answers."""

import datetime
from dataclasses import dataclass, field
from typing import Literal

from ml_core.geometry import Box, Point

type Verdict = Literal["confident", "unsure", "no_bird"]

FEW_PHOTOS = 5
"""A species learned from fewer is thin, and answers say so."""


@dataclass(frozen=True)
class Clicks:
    """Where the user says the bird is. Either click alone is enough to choose a bird."""

    eye: Point | None = None
    tail: Point | None = None

    @property
    def points(self) -> list[Point]:
        return [point for point in (self.eye, self.tail) if point is not None]


@dataclass(frozen=True)
class Whereabouts:
    latitude: float
    longitude: float
    date: datetime.date | None = None


@dataclass(frozen=True)
class Candidate:
    code: str
    common_name: str
    scientific_name: str
    probability: float
    photo_probability: float
    rare_here: bool
    range_known: bool
    training_photos: int


@dataclass(frozen=True)
class Group:
    rank: Literal["pair", "genus", "family"]
    name: str
    probability: float


@dataclass(frozen=True)
class Relative:
    """A close relative of the first candidate that the guide has too few photos to name well."""

    code: str
    common_name: str
    training_photos: int


@dataclass(frozen=True)
class Answer:
    """The answer for one bird. ``box``, ``parts`` and ``other_birds`` are in the first photo."""

    verdict: Verdict
    release: str
    box: Box | None = None
    parts: dict[str, Point] = field(default_factory=dict)
    other_birds: list[Box] = field(default_factory=list)
    results: list[Candidate] = field(default_factory=list)
    group: Group | None = None
    thin_relatives: list[Relative] = field(default_factory=list)
    place_used: bool = False
    outside_mapped_area: bool = False
