import math

import numpy as np
import pytest
from scipy import sparse

from ml_core.ranges.kernel import AdaptiveKernel

SPECIES = 4


def equation_6_5(sightings, point, neighbours, reach=math.inf):
    """One sighting at a time, as the thesis writes it."""

    def distance(row, column, period):
        around_the_year = abs(period + 0.5 - point[2])
        time = min(around_the_year, 61 - around_the_year)
        return math.hypot(row + 0.5 - point[0], column + 0.5 - point[1], time)

    distances = [distance(*cube) for *cube, _ in sightings]
    h = min(sorted(distances)[neighbours - 1], reach) / 2
    sums = np.zeros(SPECIES)
    for d, (*_, species) in zip(distances, sightings, strict=True):
        if d <= 2 * h + 1e-9:
            sums[species] += math.exp(-((d / h) ** 2) / 2)
    return sums / sums.sum() if sums.any() else sums


def fitted(sightings, **options):
    cubes, rows = np.unique(sightings[:, :3], axis=0, return_inverse=True)
    counts = sparse.csr_array((np.ones(len(rows)), (rows, sightings[:, 3])), (len(cubes), SPECIES))
    return AdaptiveKernel(**options).fit(cubes, counts)


@pytest.fixture(scope="module")
def sightings():
    """A crowded spot at the turn of the year, and a thin scatter."""
    random = np.random.default_rng(0)
    crowd = np.rint(random.normal((505, 405, 0), 1.2, (1500, 3))).astype(int) % (999, 999, 61)
    cubes = np.concatenate([crowd, random.integers((495, 395, 0), (515, 415, 61), (1500, 3))])
    return np.column_stack([cubes, (cubes[:, 0] + random.integers(0, 2, len(cubes))) % SPECIES])


def test_it_equals_the_literal_equation_with_500_neighbours(sightings):
    random = np.random.default_rng(1)
    points = np.array([[505, 405, 0.1], [506, 404, 60.9], [500.5, 400.5, 30.5]])
    points = np.concatenate([points, random.uniform((495, 395, 0), (515, 415, 61), (9, 3))])
    literal = [equation_6_5(sightings.tolist(), point, 500) for point in points]
    np.testing.assert_allclose(
        fitted(sightings, reach=30).predict_proba(points), literal, atol=1e-5
    )


def test_the_reach_limits_the_bandwidth(sightings):
    points = np.array([[505, 405, 1.25], [497, 399, 30.25], [518, 410, 20.25], [540, 400, 5.25]])
    literal = [equation_6_5(sightings.tolist(), point, 500, reach=8) for point in points]
    estimate = fitted(sightings, reach=8).predict_proba(points)
    np.testing.assert_allclose(estimate, literal, atol=1e-5)
    assert estimate.sum(axis=1) == pytest.approx([1, 1, 1, 0], abs=1e-5)
