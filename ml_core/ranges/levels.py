"""Levels: the one byte that an atlas keeps for a species, a cell and a week.

A level is the fourth root of how much the species is reported there. Reporting follows the birders
as well as the birds, so only ratios within a cell say anything about the birds.
"""

import numpy as np
from numpy.typing import NDArray

from ml_core.arrays import Floats
from ml_core.ranges.grid import CELLS_PER_DEGREE

type Levels = NDArray[np.uint8]


def reports(levels: Levels) -> Floats:
    """For seasons and maps, where level 0 means absent."""
    return np.square(np.square(levels, dtype=np.float32))


def weights(levels: Levels) -> Floats:
    """For the prior, where no species may have zero."""
    return np.square(np.square(np.add(levels, 1, dtype=np.float32)))


def levels_of(weight: Floats) -> Levels:
    """The inverse of :func:`weights`."""
    return np.asarray(np.clip(np.rint(np.sqrt(np.sqrt(weight))) - 1, 0, 255), np.uint8)


def whole_degree_means(values: Floats) -> Floats:
    """Give the cells of each degree their mean. The last axes are row, column and week."""
    *species, rows, columns, weeks = values.shape
    side = CELLS_PER_DEGREE
    degrees = values.reshape(*species, rows // side, side, columns // side, side, weeks)
    return np.asarray(degrees.mean(axis=(-4, -2))).repeat(side, axis=-3).repeat(side, axis=-2)


def by_whole_degrees(levels: Levels) -> Levels:
    """The levels that may be shown for a sensitive species."""
    return levels_of(whole_degree_means(weights(levels)))
