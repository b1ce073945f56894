"""How space and the year are cut up.

Ranges are kept by half-degree *cell* and *week*, four weeks a month. Sightings are counted by the
thesis's *cube*, a quarter degree by six days, numbered from the South Pole, the antimeridian and
1 January.
"""

import datetime
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ml_core.arrays import Floats, Ints

CELLS_PER_DEGREE = 2
CUBES_PER_DEGREE = 4
CUBES_PER_CELL = CUBES_PER_DEGREE // CELLS_PER_DEGREE
WEEKS = 48
PERIOD_DAYS = 6
PERIODS = 61
ALL_CUBES = (180 * CUBES_PER_DEGREE, 360 * CUBES_PER_DEGREE, PERIODS)
BLOCK = 16
"""Cells along the side of a block, the piece of the map that is worked on at one time."""

type Window = tuple[slice, slice]
"""Rows and columns of cells."""

# Days are numbered as in a leap year, so that a date has the same number in every year.
_NEW_YEAR = datetime.date(2000, 1, 1)


def week_of(date: datetime.date) -> int:
    """0 to 47. A month's weeks begin on the 1st, 8th, 15th and 22nd."""
    return (date.month - 1) * 4 + min((date.day - 1) // 7, 3)


def period_of(date: datetime.date) -> int:
    return (date.replace(year=_NEW_YEAR.year) - _NEW_YEAR).days // PERIOD_DAYS


def centre_of(row: int, column: int, period: int) -> tuple[float, float, datetime.date]:
    """The latitude, longitude and date in the middle of a cube."""
    date = _NEW_YEAR + datetime.timedelta(period * PERIOD_DAYS + PERIOD_DAYS // 2)
    return (row + 0.5) / CUBES_PER_DEGREE - 90, (column + 0.5) / CUBES_PER_DEGREE - 180, date


_WEEK_OF_DAY = np.array([week_of(_NEW_YEAR + datetime.timedelta(day)) for day in range(366)])
WEEK_OF_PERIOD = _WEEK_OF_DAY[PERIOD_DAYS // 2 :: PERIOD_DAYS]
WEEK_MIDDLES = np.array(
    [(np.flatnonzero(week == _WEEK_OF_DAY).mean() + 0.5) / PERIOD_DAYS for week in range(WEEKS)]
)
"""In periods since the year began."""


@dataclass(frozen=True)
class Grid:
    """The mapped area, in whole degrees. Row 0 is the southernmost."""

    south: int
    west: int
    north: int
    east: int

    @property
    def shape(self) -> tuple[int, int]:
        return (
            (self.north - self.south) * CELLS_PER_DEGREE,
            (self.east - self.west) * CELLS_PER_DEGREE,
        )

    @property
    def latitudes(self) -> Floats:
        return self.south + (np.arange(self.shape[0]) + 0.5) / CELLS_PER_DEGREE

    @property
    def longitudes(self) -> Floats:
        return self.west + (np.arange(self.shape[1]) + 0.5) / CELLS_PER_DEGREE

    @property
    def first_cube(self) -> Ints:
        return np.multiply([self.south + 90, self.west + 180, 0], CUBES_PER_DEGREE)

    def cell_at(self, latitude: float, longitude: float) -> tuple[int, int] | None:
        if not (self.south <= latitude < self.north and self.west <= longitude < self.east):
            return None
        return (
            math.floor(latitude * CELLS_PER_DEGREE) - self.south * CELLS_PER_DEGREE,
            math.floor(longitude * CELLS_PER_DEGREE) - self.west * CELLS_PER_DEGREE,
        )

    def blocks(self) -> Iterator[Window]:
        rows, columns = self.shape
        for row in range(0, rows, BLOCK):
            for column in range(0, columns, BLOCK):
                yield (
                    slice(row, min(row + BLOCK, rows)),
                    slice(column, min(column + BLOCK, columns)),
                )


NORTH_AMERICA = Grid(south=10, west=-170, north=72, east=-50)
