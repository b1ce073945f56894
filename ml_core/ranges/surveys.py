"""One source's sightings, and how many of each species the baseline would have it find."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ml_core.arrays import Floats, Ints
from ml_core.ranges.counts import CubeCounts
from ml_core.ranges.grid import ALL_CUBES

SIGHTINGS_PER_CHECKLIST = 12.3
"""In the thesis's eBird data."""


@dataclass(frozen=True)
class Survey:
    """A source of sightings.

    Parameters
    ----------
    tally : its sightings by species code.
    scope : the species that it counts for or against.
    selective : whether it finds some species far more readily than others.
    checklists : how many complete checklists its counts include.
    """

    counts: CubeCounts
    tally: Mapping[str, int]
    scope: Collection[str]
    selective: bool = False
    checklists: int = 0


class Observed(NamedTuple):
    keys: Ints
    """Distinct cubes, as one number each."""
    counts: sparse.csr_array
    totals: Floats


class Witness:
    """A survey, with its species numbered as in the atlas being made.

    Attributes
    ----------
    readiness : how readily it finds each species; 0 outside its scope.
    """

    def __init__(self, survey: Survey, index: Mapping[str, int], species: int) -> None:
        self.survey = survey
        self.readiness = np.zeros(species, np.float32)
        self.readiness[[index[code] for code in survey.scope if code in index]] = 1
        numbers = np.array([index.get(code, -1) for code in survey.counts.codes], np.intp)
        counted = (numbers >= 0) & (self.readiness[numbers] > 0)
        self._numbers = np.append(np.where(counted, numbers, -1), -1)
        tally = np.array([survey.tally[code] for code in survey.counts.codes])
        self.tally = np.bincount(numbers[counted], tally[counted], species)

    @property
    def presence_only(self) -> bool:
        """Sightings of one species, with no measure of effort, cannot say how common it is."""
        return np.count_nonzero(self.readiness) == 1 and not self.survey.checklists

    def observed(self, low: Ints, high: Ints) -> Observed:
        cubes, species, counts = self.survey.counts.within(low, high)
        numbers = self._numbers[species]
        is_effort = species == len(self.survey.counts.codes)
        kept = (numbers >= 0) | is_effort
        numbers, counts, is_effort = numbers[kept], counts[kept].astype(np.float32), is_effort[kept]
        keys, rows = np.unique(cube_keys(cubes[kept]), return_inverse=True)
        seen = ~is_effort
        table = sparse.csr_array(
            (counts[seen], (rows[seen], numbers[seen])), shape=(len(keys), len(self.readiness))
        )
        checklists = np.bincount(rows[is_effort], counts[is_effort], len(keys))
        rate = max(SIGHTINGS_PER_CHECKLIST, self.tally.sum() / max(self.survey.checklists, 1))
        return Observed(keys, table, np.maximum(table.sum(axis=1), rate * checklists))

    def expected(self, weights: Floats, totals: Floats) -> Floats:
        """Share out each cube's total by the baseline's weights there, (cubes, species).

        Checklists stand for sightings of every species, not only of those in the file.
        """
        found = weights * self.readiness
        whole = (weights if self.survey.checklists else found).sum(axis=1)
        found *= (totals / np.maximum(whole, 1e-30)).astype(np.float32)[:, None]
        return found

    def learn_readiness(self, weights: Floats, totals: Floats, fraction: float) -> None:
        """Fit, on that fraction of its cubes, so that it expects of each species what it found."""
        for _ in range(12):
            expected = self.expected(weights, totals).sum(axis=0) / fraction
            self.readiness *= ((self.tally + 1) / (expected + 1)).astype(np.float32)


def cube_keys(cubes: Ints) -> Ints:
    return np.asarray(np.ravel_multi_index(tuple(cubes.T), ALL_CUBES))


def cubes_of(keys: Ints) -> Ints:
    return np.column_stack(np.unravel_index(keys, ALL_CUBES))
