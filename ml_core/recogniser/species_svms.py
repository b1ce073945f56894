"""One linear SVM a species: one-vs-all, and one-vs-most (thesis 6.2).

The loss is the squared hinge and the method dual coordinate descent with shrinking, as in
LIBLINEAR. Nearly all photos are far from any one species and have no say in its SVM. So each is
solved on the nearest photos, and one matrix product for many species finds those that it missed.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import njit

from ml_core.arrays import Floats, Ints
from ml_core.cores import usable_cores

MAX_PASSES = 200
BATCH = 64
FIRST_PHOTOS = 300


def fit_species_svms(
    features: Floats, labels: Ints, left_out: Ints, C: float, tolerance: float = 0.1
) -> Floats:
    """Weights (species, dimensions); give the features a constant column for a bias.

    Row ``s`` of ``left_out`` lists the species whose photos are not negatives for ``s``: none for
    one-vs-all. A species and the rest weigh the same, however few its photos.
    """
    rows = np.ascontiguousarray(features, np.float32)
    lengths = np.vecdot(rows, rows)

    def fit(batch: range) -> Floats:
        svms = [_Svm(rows, lengths, labels, species, left_out[species], C) for species in batch]
        unsolved, scores = svms, np.array([svm.mean for svm in svms]) @ rows.T
        for svm, likeness in zip(svms, scores, strict=True):
            svm.take(np.flatnonzero(svm.waiting), likeness)
        while unsolved:
            scores = np.array([svm.solve(tolerance) for svm in unsolved]) @ rows.T
            unsolved = [
                svm
                for svm, own in zip(unsolved, scores, strict=True)
                if svm.take(np.flatnonzero(svm.waiting & (own > tolerance - 1)), own)
            ]
        return np.array([svm.weights for svm in svms])

    species = range(len(left_out))
    with ThreadPoolExecutor(usable_cores()) as pool:
        return np.vstack(list(pool.map(fit, (species[at : at + BATCH] for at in species[::BATCH]))))


class _Svm:
    """One species' problem, on a growing selection of the photos."""

    def __init__(
        self, rows: Floats, lengths: Floats, labels: Ints, species: int, ignored: Ints, C: float
    ) -> None:
        self._rows, self._lengths = rows, lengths
        self._taken = np.flatnonzero(labels == species)
        self._positives = len(self._taken)
        self.waiting = ~np.isin(labels, [species, *ignored])
        self._costs = C * np.array([np.count_nonzero(self.waiting) / self._positives, 1])
        self._alphas = np.zeros(self._positives)
        self.mean = rows[self._taken].mean(axis=0)
        self.weights = np.zeros(rows.shape[1], np.float32)

    def take(self, negatives: Ints, scores: Floats) -> bool:
        """Select the highest scoring of these, at most doubling the selection. False if none."""
        most = max(len(self._taken), FIRST_PHOTOS)
        if len(negatives) > most:
            negatives = negatives[np.argpartition(-scores[negatives], most)[:most]]
        self.waiting[negatives] = False
        self._taken = np.append(self._taken, negatives)
        self._alphas = np.append(self._alphas, np.zeros(len(negatives)))
        return len(negatives) > 0

    def solve(self, tolerance: float) -> Floats:
        negative = np.arange(len(self._taken)) >= self._positives
        signs, costs = np.where(negative, -1.0, 1.0), self._costs[negative.astype(int)]
        problem = (self._rows, self._lengths, self._taken, signs, costs)
        _descend(*problem, tolerance, self._alphas, self.weights)
        return self.weights


@njit(cache=True, nogil=True, fastmath=True)
def _descend(
    rows: Floats,
    lengths: Floats,
    taken: Ints,
    signs: Floats,
    costs: Floats,
    tolerance: float,
    alphas: Floats,
    weights: Floats,
) -> None:
    """Improves ``alphas`` and ``weights`` in place."""
    np.random.seed(0)
    order = np.arange(len(taken))
    active, cutoff = len(order), np.inf
    for _ in range(MAX_PASSES):
        np.random.shuffle(order[:active])
        checked_all, worst, place = active == len(order), 0.0, 0
        while place < active:
            i = order[place]
            row, ridge = rows[taken[i]], 0.5 / costs[i]
            score = np.float32(0)
            for j in range(len(row)):
                score += weights[j] * row[j]
            slope = signs[i] * score - 1 + ridge * alphas[i]
            if alphas[i] == 0 and slope > cutoff:
                active -= 1
                order[place], order[active] = order[active], i
                continue
            place += 1
            if alphas[i] == 0 and slope >= 0:
                continue
            worst = max(worst, abs(slope))
            change = max(-slope / (lengths[taken[i]] + ridge), -alphas[i])
            alphas[i] += change
            step = np.float32(change * signs[i])
            for j in range(len(row)):
                weights[j] += step * row[j]
        cutoff = min(worst, 0.2)
        if worst < tolerance:
            if checked_all:
                break
            active = len(order)
