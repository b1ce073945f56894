"""The baseline, corrected by sightings as far as there are sightings to correct it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from ml_core.arrays import Bools, Floats, Ints
from ml_core.progress import Progress, silent
from ml_core.ranges.atlas import RangeAtlas
from ml_core.ranges.grid import CUBES_PER_CELL, WEEK_MIDDLES, WEEK_OF_PERIOD, Window
from ml_core.ranges.kernel import AdaptiveKernel
from ml_core.ranges.levels import Levels, by_whole_degrees, levels_of, weights
from ml_core.ranges.seasons import usual_weeks
from ml_core.ranges.surveys import Survey, Witness, cubes_of

FEWEST_SHOWN = 3
"""Fewer sightings of a species than this, near a point, leave no trace there."""
FEWEST_FOR_A_RANGE = 20
"""A species that the baseline lacks needs this many sightings to be mapped."""
MOST_WITHOUT_BASELINE = 0.05
MOST_FROM_PRESENCE = 5e-4
"""The share that sightings can give a species when nothing says how hard people looked."""
FAINT_LEVEL = 4
DRAWN_SHARE = 0.002
LEAST_TOTAL = 20_000
"""Weight to share out where the baseline has next to none, so that levels can tell birds apart."""
SAMPLED_SIGHTINGS = 1_000_000


class Evidence(NamedTuple):
    """Kernel sums at the points that have sightings in reach, (points, species)."""

    points: Ints
    observed: Floats
    expected: Floats
    shown: Bools
    total: Floats


class RangeBlend:
    """Blends the kernel estimate of sightings with a baseline atlas, a block at a time.

    Equation 6.5's numerator is summed twice with one kernel: over the sightings, giving ``o``, and
    over those that the baseline expects from the same effort, giving ``e``. A species with the
    baseline share ``b`` then gets ``b (o + A b) / (e + A b)``. With no sightings that is ``b``;
    with many it is the kernel estimate, but with the baseline's detail inside a wide kernel.

    Parameters
    ----------
    strength : A, how many sightings the baseline is worth.
    neighbours, reach : see :class:`AdaptiveKernel`.

    Attributes
    ----------
    codes_ : the baseline's species, then those that only the surveys know.
    withheld_ : sensitive species that the baseline barely knows, since their records are hidden.
    partial_ : those, and the species that have no baseline.
    """

    def __init__(self, strength: float = 100, neighbours: int = 500, reach: int = 8) -> None:
        self.strength = strength
        self.neighbours = neighbours
        self.reach = reach

    def fit(
        self,
        baseline: RangeAtlas,
        surveys: Sequence[Survey],
        sensitive: Collection[str] = (),
        merged: Mapping[str, str] | None = None,
        drawn: Mapping[str, Ints] | None = None,
    ) -> Self:
        """``merged`` gives the species that each retired code now belongs to.

        ``drawn`` gives experts' kinds of range by cell, used for species that have no baseline.
        """
        merged, drawn = merged or {}, drawn or {}
        self.baseline_ = baseline
        modelled = list(dict.fromkeys(merged.get(code, code) for code in baseline.codes))
        seen: dict[str, int] = {}
        for survey in surveys:
            for code, count in survey.tally.items():
                if (today := merged.get(code, code)) in survey.scope:
                    seen[today] = seen.get(today, 0) + count
        mappable = {code for code in seen if seen[code] >= FEWEST_FOR_A_RANGE} | set(drawn)
        new = sorted(mappable - set(modelled))
        self.codes_ = modelled + new
        self.withheld_ = {
            code
            for code in set(sensitive) & set(baseline.codes) - baseline.partial
            if baseline.species(code).max() <= FAINT_LEVEL
        }
        self.partial_ = {*new, *self.withheld_, *(baseline.partial & set(modelled))}

        index = {code: number for number, code in enumerate(self.codes_)}
        index |= {old: index[today] for old, today in merged.items() if today in index}
        self._from_baseline = [index[code] for code in baseline.codes]
        self._sensitive = [index[code] for code in sensitive if code in index]
        self._drawn = {index[code]: drawn[code] for code in self.partial_ & set(drawn)}
        self._witnesses = [Witness(survey, index, len(self.codes_)) for survey in surveys]
        self._most_lifted = np.zeros(len(self.codes_), np.float32)
        for witness in self._witnesses:
            if witness.presence_only:
                self._most_lifted[witness.readiness > 0] = MOST_FROM_PRESENCE
            elif witness.survey.selective:
                self._learn_readiness(witness)
        self._most_lifted[[index[code] for code in self.partial_]] = MOST_WITHOUT_BASELINE
        return self

    def blocks(self, progress: Progress = silent) -> Iterator[tuple[Window, Levels]]:
        windows = list(self.baseline_.grid.blocks())
        for done, window in enumerate(windows, 1):
            yield window, self.transform(window)
            progress("Estimating ranges", done, len(windows))

    def transform(self, window: Window) -> Levels:
        """The blended levels, (species, rows, columns, weeks), of a window of whole degrees."""
        levels = self._baseline(window)
        if evidence := self._evidence(window):
            by_point = levels.reshape(len(levels), -1)
            prior = weights(np.ascontiguousarray(by_point[:, evidence.points].T))
            by_point[:, evidence.points] = levels_of(self._correct(prior, evidence)).T
        if self._drawn:
            usual = levels_of(1 + DRAWN_SHARE * np.maximum(weights(levels).sum(0), LEAST_TOTAL))
            for number, kinds in self._drawn.items():
                levels[number] = np.maximum(levels[number], usual * usual_weeks(kinds[window]))
        levels[self._sensitive] = by_whole_degrees(levels[self._sensitive])
        return levels

    def _correct(self, prior: Floats, evidence: Evidence) -> Floats:
        whole = prior.sum(axis=1, keepdims=True)
        worth = prior * (self.strength / whole)
        corrected = prior * (evidence.observed + worth) / (evidence.expected + worth)
        # What the species in scope gain and lose is at each other's cost, and no one else's.
        # Checklists do say how common they are among all birds, so then everything is in scope.
        in_scope = evidence.expected > 0
        if any(witness.survey.checklists for witness in self._witnesses):
            in_scope[:] = True
        before, after = (
            weight.sum(axis=1, where=in_scope, keepdims=True) for weight in (prior, corrected)
        )
        corrected = np.where(in_scope, corrected * (before / np.maximum(after, 1e-30)), prior)

        lifted = np.flatnonzero(self._most_lifted)
        shares = evidence.observed[:, lifted] / (evidence.total[:, None] + self.strength)
        shares = np.minimum(shares, self._most_lifted[lifted]) * evidence.shown[:, lifted]
        least = 1 + shares * np.maximum(whole, LEAST_TOTAL)
        corrected[:, lifted] = np.maximum(corrected[:, lifted], least)
        return corrected

    def _evidence(self, window: Window) -> Evidence | None:
        around = self._widened(window)
        reports = [witness.observed(*self._cube_bounds(around)) for witness in self._witnesses]
        if not any(len(report.keys) for report in reports):
            return None
        keys = np.unique(np.concatenate([report.keys for report in reports]))
        shape = (len(keys), len(self.codes_))
        counts = sparse.csr_array(shape, dtype=np.float32)
        expected, totals = np.zeros(shape, np.float32), np.zeros(len(keys), np.float32)
        levels = self._baseline_by_point(around)
        for witness, report in zip(self._witnesses, reports, strict=True):
            rows = np.searchsorted(keys, report.keys)
            seen = report.counts.tocoo()
            counts += sparse.csr_array((seen.data, (rows[seen.row], seen.col)), shape=shape)
            totals[rows] += report.totals
            for start in range(0, len(rows), 4096):
                some = slice(start, start + 4096)
                prior = self._weights_at(report.keys[some], levels, around)
                expected[rows[some]] += witness.expected(prior, report.totals[some])

        estimate = AdaptiveKernel(self.neighbours, self.reach).fit(cubes_of(keys), counts, totals)
        kernel = estimate.weights(self._points(window))
        points = np.flatnonzero(np.diff(kernel.indptr))
        if not len(points):
            return None
        return _sums(kernel[points], points, counts, expected, totals)

    def _learn_readiness(self, witness: Witness) -> None:
        fraction = min(1.0, SAMPLED_SIGHTINGS / max(witness.tally.sum(), 1))
        random = np.random.default_rng(0)
        priors, totals = [], []
        for window in self.baseline_.grid.blocks():
            report = witness.observed(*self._cube_bounds(window))
            if (chosen := random.random(len(report.keys)) < fraction).any():
                levels = self._baseline_by_point(window)
                priors.append(self._weights_at(report.keys[chosen], levels, window))
                totals.append(report.totals[chosen])
        if priors:
            witness.learn_readiness(np.concatenate(priors), np.concatenate(totals), fraction)

    def _baseline(self, window: Window) -> Levels:
        stored = self.baseline_.window(window)
        if len(stored) == len(self.codes_) == len(set(self._from_baseline)):
            return stored
        levels = np.zeros((len(self.codes_), *stored.shape[1:]), np.uint8)
        for number, plane in zip(self._from_baseline, stored, strict=True):
            np.maximum(levels[number], plane, out=levels[number])
        return levels

    def _baseline_by_point(self, window: Window) -> Levels:
        return np.ascontiguousarray(np.moveaxis(self._baseline(window), 0, -1))

    def _weights_at(self, keys: Ints, levels: Levels, window: Window) -> Floats:
        rows, columns, periods = (cubes_of(keys) - self._cube_bounds(window)[0]).T
        cells = rows // CUBES_PER_CELL, columns // CUBES_PER_CELL
        return weights(levels[*cells, WEEK_OF_PERIOD[periods]])

    def _widened(self, window: Window) -> Window:
        margin = -(-self.reach // CUBES_PER_CELL)
        rows, columns = (
            slice(max(cells.start - margin, 0), min(cells.stop + margin, size))
            for cells, size in zip(window, self.baseline_.grid.shape, strict=True)
        )
        return rows, columns

    def _cube_bounds(self, window: Window) -> tuple[Ints, Ints]:
        rows, columns = window
        corners = np.array([[rows.start, columns.start, 0], [rows.stop, columns.stop, 0]])
        low, high = self.baseline_.grid.first_cube + CUBES_PER_CELL * corners
        return low, high

    def _points(self, window: Window) -> Floats:
        """The middle of each cell and week, in cubes."""
        low, high = self._cube_bounds(window)
        rows, columns = (np.arange(low[n], high[n], CUBES_PER_CELL) + 1.0 for n in (0, 1))
        return np.stack(np.meshgrid(rows, columns, WEEK_MIDDLES, indexing="ij"), -1).reshape(-1, 3)


def _sums(
    kernel: sparse.csr_array,
    points: Ints,
    counts: sparse.csr_array,
    expected: Floats,
    totals: Floats,
) -> Evidence:
    in_reach = kernel.astype(bool).astype(np.float32)
    total, expected = kernel @ totals, kernel @ expected
    shown = (in_reach @ counts).toarray() >= FEWEST_SHOWN
    # In place of too few sightings, put the mean of a Poisson count known to be that few. It is
    # the same for none, one or two, and does not count against scarce birds as zero would.
    mean_weight = (total / (in_reach @ totals))[:, None]
    rate = expected / mean_weight
    stand_in = expected * (1 + rate) / (1 + rate + rate * rate / 2)
    observed = np.where(shown, (kernel @ counts).toarray(), stand_in)
    return Evidence(points, observed, expected, shown, total)
