"""Thesis 6.5: from a year of frequencies at a place to a pattern, and a status on a date.

Weeks are the last axis of every array, and the year is a circle.
"""

from enum import IntEnum
from typing import Literal, NamedTuple

import numpy as np

from ml_core.arrays import Bools, Floats, Ints
from ml_core.ranges.grid import WEEKS

type Pattern = Literal["absent", "resident", "seasonal", "passage"]
type Status = Literal["absent", "present", "arriving", "departing", "migrating"]

THRESHOLD = 0.2
"""Present means at least this much of the peak."""
LEAST_PEAK = 1e-4
"""A species that never reaches this frequency is a vagrant, with no season."""
NATURAL_SWING = 4
"""Reports fall by up to this factor when the birds leave; any further, and the birders left too."""
FEW_REPORTS = 50
TRANSITION_WEEKS = 2
LONGEST_PASSAGE = 18
MIDSUMMER = slice(22, 25)
MIDWINTER = slice(1, 5)


class Occurrence(IntEnum):
    """The kinds of range on a still map."""

    NONE = 0
    MIGRATION = 1
    WINTER = 2
    BREEDING = 3
    RESIDENT = 4


def usual_weeks(kinds: Ints) -> Bools:
    """When a bird is present in each kind of range, for lack of anything better."""
    months = {
        Occurrence.MIGRATION: (4, 5, 9, 10),
        Occurrence.WINTER: (10, 11, 12, 1, 2, 3, 4),
        Occurrence.BREEDING: (4, 5, 6, 7, 8, 9),
        Occurrence.RESIDENT: tuple(range(1, 13)),
    }
    table = [np.isin(np.arange(WEEKS) // 4 + 1, months.get(kind, ())) for kind in Occurrence]
    return np.asarray(np.array(table)[kinds])


class Spell(NamedTuple):
    """An unbroken run of weeks in which the species is present."""

    first: int
    length: int

    @property
    def last(self) -> int:
        return (self.first + self.length - 1) % WEEKS

    def covers(self, weeks: slice) -> bool:
        return all((week - self.first) % WEEKS < self.length for week in range(WEEKS)[weeks])


def frequencies(reported: Floats, totals: Floats) -> Floats:
    """A species' reports over those of all species in the place's busiest week.

    Dividing by each week's own total would make residents seem to leave when the migrants arrive.
    """
    busiest = totals.max(axis=-1, keepdims=True)
    frequency: Floats = reported / (np.minimum(busiest, NATURAL_SWING * totals) + FEW_REPORTS)
    return frequency


def median_filter(values: Floats) -> Floats:
    """The median of five weeks, by comparisons: ten times quicker than sorting."""
    around = np.concatenate([values[..., -2:], values, values[..., :2]], axis=-1)
    a, b, c, d, e = (around[..., start : start + WEEKS] for start in range(5))
    low = np.maximum(np.minimum(a, b), np.minimum(c, d))
    high = np.minimum(np.maximum(a, b), np.maximum(c, d))
    median: Floats = np.maximum(np.minimum(low, high), np.minimum(np.maximum(low, high), e))
    return median


def presence(frequency: Floats) -> Bools:
    """The thesis's filter and threshold. A gap of up to three weeks is then closed."""
    smooth = median_filter(frequency)
    peak = smooth.max(axis=-1, keepdims=True)
    present = (smooth >= THRESHOLD * peak) & (peak >= LEAST_PEAK)
    widened = np.logical_or.reduce([np.roll(present, shift, axis=-1) for shift in range(4)])
    closed: Bools = np.logical_and.reduce([np.roll(widened, -shift, axis=-1) for shift in range(4)])
    return closed


def spells(present: Bools) -> list[Spell]:
    weeks = present.tolist()
    if all(weeks):
        return [Spell(0, WEEKS)]
    twice = weeks + weeks
    starts = [week for week in range(WEEKS) if weeks[week] and not weeks[week - 1]]
    return [Spell(start, twice.index(False, start) - start) for start in starts]


def pattern_of(stays: list[Spell]) -> Pattern:
    """One spell is a season and two are passages, unless their dates say otherwise.

    A migrant far commoner in spring than in autumn has one spell, too short to be a season.
    """
    if not stays:
        return "absent"
    if stays[0].length == WEEKS:
        return "resident"
    longest = max(stay.length for stay in stays)
    settles = any(stay.covers(MIDSUMMER) or stay.covers(MIDWINTER) for stay in stays)
    brief = longest <= (LONGEST_PASSAGE if len(stays) > 1 else LONGEST_PASSAGE // 2)
    return "passage" if brief and not settles else "seasonal"


def status_of(stays: list[Spell], week: int | None) -> Status:
    """Without a week, whether the species is ever present."""
    if week is None:
        return "present" if stays else "absent"
    for stay in stays:
        since = (week - stay.first) % WEEKS
        if since >= stay.length:
            continue
        pattern = pattern_of(stays)
        if pattern == "passage":
            return "migrating"
        if pattern == "seasonal" and since < TRANSITION_WEEKS:
            return "arriving"
        if pattern == "seasonal" and since >= stay.length - TRANSITION_WEEKS:
            return "departing"
        return "present"
    return "absent"
