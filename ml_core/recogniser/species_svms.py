"""One linear SVM a species: one-vs-all, and one-vs-most (thesis 6.2).

The loss is the squared hinge and the method dual coordinate descent with shrinking, as in
LIBLINEAR. All species share one dense matrix of photos, which LIBLINEAR would copy for each.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import njit

from ml_core.arrays import Floats, Ints
from ml_core.cores import usable_cores

MAX_PASSES = 200


def fit_species_svms(
    features: Floats, labels: Ints, left_out: Ints, C: float, tolerance: float = 0.1
) -> Floats:
    """Weights (species, dimensions); give the features a constant column for a bias.

    Row ``s`` of ``left_out`` lists the species whose photos are not negatives for ``s``: none for
    one-vs-all. A species and the rest weigh the same, however few its photos.
    """
    rows = np.ascontiguousarray(features, np.float32)
    lengths = np.einsum("ij,ij->i", rows, rows)

    def fit(species: int) -> Floats:
        positive = labels == species
        costs = np.where(np.isin(labels, left_out[species]), 0, C)
        costs[positive] = C * np.count_nonzero(costs[~positive]) / positive.sum()
        signs = np.where(positive, 1, -1).astype(np.float32)
        return _descend(rows, lengths, signs, costs, tolerance)

    with ThreadPoolExecutor(usable_cores()) as pool:
        return np.array(list(pool.map(fit, range(len(left_out)))))


@njit(cache=True, nogil=True, fastmath=True)
def _descend(
    rows: Floats, lengths: Floats, signs: Floats, costs: Floats, tolerance: float
) -> Floats:
    np.random.seed(0)
    weights = np.zeros(rows.shape[1], np.float32)
    alphas = np.zeros(len(rows))
    order = np.flatnonzero(costs > 0)
    active, cutoff = len(order), np.inf
    for _ in range(MAX_PASSES):
        np.random.shuffle(order[:active])
        checked_all, worst, place = active == len(order), 0.0, 0
        while place < active:
            i = order[place]
            row, ridge = rows[i], 0.5 / costs[i]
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
            change = max(-slope / (lengths[i] + ridge), -alphas[i])
            alphas[i] += change
            step = np.float32(change * signs[i])
            for j in range(len(row)):
                weights[j] += step * row[j]
        cutoff = min(worst, 0.2)
        if worst < tolerance:
            if checked_all:
                break
            active = len(order)
    return weights
