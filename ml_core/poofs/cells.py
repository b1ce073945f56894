"""Choosing the cells that a POOF reads: steps 4 and 5 of thesis 4.1."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from ml_core.arrays import Bools, Floats


@dataclass(frozen=True)
class Cells:
    """How a base feature is tiled, and where the feature part lies.

    The feature vector holds each grid in turn, row by row, with the same number of values a cell.
    """

    grids: tuple[tuple[int, int], ...]
    """Rows and columns of each grid."""
    part: tuple[float, float]
    """The feature part, as fractions of the crop's width and height."""

    @property
    def count(self) -> int:
        return sum(rows * columns for rows, columns in self.grids)

    def regions(self, strengths: Floats) -> Bools:
        """For each row of (n, cells) strengths, the above-median cells connected to the part.

        The cells that hold the part always belong: all four, when it lies on their corner.
        """
        regions = []
        start = 0
        for rows, columns in self.grids:
            grid = strengths[:, start : start + rows * columns]
            strong = grid > np.median(grid, axis=1, keepdims=True)
            seeds = np.outer(_holding(self.part[1], rows), _holding(self.part[0], columns))
            regions.append(_flood(strong, seeds.ravel(), columns))
            start += rows * columns
        return np.concatenate(regions, axis=1)


def _holding(fraction: float, count: int) -> Bools:
    edges = np.arange(count)
    return (edges <= fraction * count) & (fraction * count <= edges + 1)


@njit(cache=True, nogil=True)
def _flood(strong: Bools, seeds: Bools, columns: int) -> Bools:
    regions = np.zeros_like(strong)
    count = len(seeds)
    for row in range(len(strong)):
        regions[row] = seeds
        waiting = [cell for cell in range(count) if seeds[cell]]
        while waiting:
            cell = waiting.pop()
            left = cell - 1 if cell % columns else -1
            right = cell + 1 if (cell + 1) % columns else -1
            for neighbour in (left, right, cell - columns, cell + columns):
                if 0 <= neighbour < count and strong[row, neighbour] > regions[row, neighbour]:
                    regions[row, neighbour] = True
                    waiting.append(neighbour)
    return regions
