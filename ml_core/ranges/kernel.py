"""The adaptive kernel estimate of thesis 6.3.1."""

from functools import lru_cache
from typing import Self

import numpy as np
from scipy import sparse

from ml_core.arrays import Floats, Ints
from ml_core.ranges.grid import PERIODS


class AdaptiveKernel:
    """A Gaussian whose bandwidth at a point is half the distance to its k-th nearest sighting.

    Distances are in cubes, the year is a circle, and a sighting lies at the centre of its cube.
    Only sightings within twice the bandwidth count.

    Parameters
    ----------
    neighbours : k.
    reach : twice the widest bandwidth, at most 30. The thesis sets no limit; we do, because the
        baseline knows more than sightings from far away.

    Attributes
    ----------
    counts_ : sightings by cube and species.
    totals_ : sightings of all species by cube.
    """

    def __init__(self, neighbours: int = 500, reach: int = 8) -> None:
        self.neighbours = neighbours
        self.reach = reach

    def fit(self, cubes: Ints, counts: sparse.csr_array, totals: Floats | None = None) -> Self:
        """``cubes`` are distinct (row, column, period); ``counts`` has a row for each."""
        if not 1 <= self.reach <= PERIODS // 2:
            raise ValueError(f"reach must be from 1 to {PERIODS // 2} cubes")
        self.cubes_, self.counts_ = cubes, counts
        self.totals_ = np.asarray(counts.sum(axis=1) if totals is None else totals, np.float32)
        return self

    def predict_proba(self, points: Floats) -> Floats:
        """Equation 6.5: P(species | point), or zeros where no sighting is within reach."""
        kernel = self.weights(points)
        everything = (kernel @ self.totals_)[:, None]
        return np.asarray((kernel @ self.counts_).toarray() / np.maximum(everything, 1e-30))

    def weights(self, points: Floats) -> sparse.csr_array:
        """The kernel between each point and each cube. Quickest for points on a lattice."""
        homes = np.floor(points).astype(np.intp)
        numbers, corner = self._numbers_around(homes)
        strides = np.array(numbers.strides) // numbers.itemsize
        totals = np.append(self.totals_, np.float32(0))[numbers.ravel()]
        starts = (homes - corner) @ strides
        fractions, kind = np.unique((points - homes).round(9), axis=0, return_inverse=True)
        rows, columns, values = [], [], []
        for number, fraction in enumerate(fractions):
            alike = np.flatnonzero(kind == number)
            steps, squared = _steps_by_distance(tuple(fraction), self.reach)
            places = starts[alike, None] + steps @ strides
            near = totals[places]
            enough = near.cumsum(axis=1) >= self.neighbours
            radii = np.where(enough[:, -1], squared[enough.argmax(axis=1)], self.reach**2)
            point, step = np.nonzero((near > 0) & (squared <= radii[:, None]))
            rows.append(alike[point])
            columns.append(numbers.ravel()[places[point, step]])
            # With h half the radius, exp(-d² / 2h²).
            values.append(np.exp(-2 * squared[step] / np.maximum(radii[point], 1e-12)))
        return sparse.csr_array(
            (np.concatenate(values, dtype=np.float32), (np.hstack(rows), np.hstack(columns))),
            shape=(len(points), len(self.cubes_)),
        )

    def _numbers_around(self, homes: Ints) -> tuple[Ints, Ints]:
        """A box of cubes' numbers (-1 where empty) in reach of the homes, and its first corner."""
        low, high = homes.min(axis=0) - self.reach, homes.max(axis=0) + self.reach + 1
        year = np.full((*(high - low)[:2], PERIODS), -1, np.int32)
        inside = np.flatnonzero(((self.cubes_ >= low) & (self.cubes_ < high))[:, :2].all(axis=1))
        year[tuple((self.cubes_[inside] - (*low[:2], 0)).T)] = inside
        return np.ascontiguousarray(year[:, :, np.arange(low[2], high[2]) % PERIODS]), low


@lru_cache(maxsize=64)
def _steps_by_distance(fraction: tuple[float, ...], reach: int) -> tuple[Ints, Floats]:
    """The steps from a point's cube to all within reach, nearest first, and squared distances."""
    steps = np.indices((2 * reach + 1,) * 3).reshape(3, -1).T - reach
    squared = np.square(steps + 0.5 - fraction).sum(axis=1).round(6)
    order = np.argsort(squared, kind="stable")[: np.count_nonzero(squared <= reach**2)]
    return steps[order], squared[order]
