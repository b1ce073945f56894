"""The birds of one place, read from one cell of the active atlas."""

import datetime
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ml_core.arrays import Floats
from ml_core.ranges import WEEKS, RangeAtlas, week_of
from ml_core.ranges.grid import CELLS_PER_DEGREE
from ml_core.ranges.levels import Levels, by_whole_degrees, reports
from ml_core.ranges.seasons import (
    Pattern,
    Status,
    frequencies,
    pattern_of,
    presence,
    spells,
    status_of,
)
from sightings.atlases import UNREADABLE, active_atlas
from sightings.weeks import season_in_words
from species.models import Species


class LocalBird(NamedTuple):
    frequency: float
    status: Status


@dataclass(frozen=True)
class Season:
    """A species' year at a place. ``known`` is false off the map and without range data."""

    pattern: Pattern
    status: Status
    frequency: list[float]
    present: list[bool]
    share: float
    """The frequency on the date, or its mean over the year."""
    words: str
    known: bool


def is_mapped(latitude: float, longitude: float) -> bool:
    atlas = active_atlas()
    return atlas is not None and _frequencies(atlas, latitude, longitude, []) is not None


def birds_at(
    latitude: float, longitude: float, date: datetime.date | None = None
) -> dict[str, LocalBird]:
    """The species present on the date, or ever without one, commonest first. One query."""
    atlas = active_atlas()
    if atlas is None:
        return {}
    guarded = Species.objects.filter(sensitive=True).values_list("code", flat=True)
    sensitive = [atlas.index[code] for code in guarded if code in atlas.index]
    frequency = _frequencies(atlas, latitude, longitude, sensitive)
    if frequency is None:
        return {}
    week = week_of(date) if date else None
    present = presence(frequency)
    now = frequency.mean(axis=1) if week is None else frequency[:, week]
    here = np.flatnonzero(present.any(axis=1) if week is None else present[:, week])
    return {
        atlas.codes[number]: LocalBird(float(now[number]), status_of(spells(present[number]), week))
        for number in here[np.argsort(-now[here], kind="stable")].tolist()
    }


def season_at(
    species: Species, latitude: float, longitude: float, date: datetime.date | None = None
) -> Season:
    try:
        atlas = active_atlas()
        if atlas is None or species.code not in atlas.index:
            return _unknown("There is no range data for this species yet")
        number = atlas.index[species.code]
        of_all = _frequencies(atlas, latitude, longitude, [number] if species.sensitive else [])
    except UNREADABLE:
        return _unknown("The site cannot read its ranges just now")
    if of_all is None:
        return _unknown("This place is outside the mapped area")
    frequency = of_all[number]
    week = week_of(date) if date else None
    present = presence(frequency)
    stays = spells(present)
    if not stays and species.code in atlas.partial:
        return _unknown("There are too few records of this species to say")
    return Season(
        pattern=pattern_of(stays),
        status=status_of(stays, week),
        frequency=frequency.astype(float).round(6).tolist(),
        present=present.tolist(),
        share=float(frequency.mean() if week is None else frequency[week]),
        words=season_in_words(stays),
        known=True,
    )


def _unknown(why: str) -> Season:
    return Season("absent", "absent", [0.0] * WEEKS, [False] * WEEKS, 0.0, why, known=False)


def _frequencies(
    atlas: RangeAtlas, latitude: float, longitude: float, sensitive: list[int]
) -> Floats | None:
    """(species, weeks). A sensitive species gets the same answer all over a degree."""
    cell = atlas.grid.cell_at(latitude, longitude)
    if cell is None:
        return None
    (north, row), (east, column) = (divmod(n, CELLS_PER_DEGREE) for n in cell)
    degree = _whole_degree(atlas, north, east)
    reported = reports(degree[:, row, column])
    if not reported.any():
        return None
    frequency = frequencies(reported, reported.sum(axis=0))
    if sensitive:
        coarse = reports(by_whole_degrees(degree[sensitive])[:, 0, 0])
        frequency[sensitive] = frequencies(coarse, reports(degree).sum(axis=0).mean(axis=(0, 1)))
    return frequency


@lru_cache(maxsize=8)
def _whole_degree(atlas: RangeAtlas, north: int, east: int) -> Levels:
    """Kept, since one page asks about its place several times."""
    rows, columns = (slice(n * CELLS_PER_DEGREE, (n + 1) * CELLS_PER_DEGREE) for n in (north, east))
    return atlas.window((rows, columns))
