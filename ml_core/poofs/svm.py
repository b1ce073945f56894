"""Many small linear SVMs at once, solved in the dual.

A POOF has some sixty photos and up to thousands of dimensions, so it is far cheaper to work on
the photos' Gram matrix. The loss is the squared hinge, as in scikit-learn's ``LinearSVC``, and the
method is coordinate descent (Hsieh et al. 2008).
"""

import numpy as np
from numba import njit

from ml_core.arrays import Floats

MAX_PASSES = 2000


def balanced_costs(signs: Floats, C: float) -> Floats:
    """Each sample's cost, such that both classes weigh the same; zero where the sign is zero."""
    positive, negative = signs > 0, signs < 0
    positives = positive.sum(axis=-1, keepdims=True)
    negatives = negative.sum(axis=-1, keepdims=True)
    shares = positive / np.maximum(positives, 1) + negative / np.maximum(negatives, 1)
    costs: Floats = C * (positives + negatives) / 2 * shares
    return costs


def solve_duals(grams: Floats, signs: Floats, costs: Floats, tolerance: float = 1e-3) -> Floats:
    """Signed dual coefficients (problems, samples): the weights are ``coefficients @ features``.

    ``grams`` is (problems, samples, samples), or (1, samples, samples) for all to share. A sample
    whose cost is zero is left out, which serves for padding and for cross-validation. There is no
    bias: add a constant to the Gram matrix for one.
    """
    coefficients = np.zeros(signs.shape, np.float32)
    _descend(
        np.ascontiguousarray(grams, np.float32),
        np.ascontiguousarray(signs, np.float32),
        np.ascontiguousarray(costs, np.float32),
        tolerance,
        coefficients,
    )
    return coefficients


@njit(cache=True, nogil=True, fastmath=True)
def _descend(
    grams: Floats, signs: Floats, costs: Floats, tolerance: float, coefficients: Floats
) -> None:
    problems, samples = signs.shape
    for problem in range(problems):
        gram = grams[problem % len(grams)]
        sign, coefficient = signs[problem], coefficients[problem]
        order = np.flatnonzero(costs[problem] > 0)
        ridge = 0.5 / np.maximum(costs[problem], np.float32(1e-30))
        scores = np.zeros(samples, np.float32)
        state = 1
        for _ in range(MAX_PASSES):
            # A fixed order converges many times more slowly. The generator is our own so that
            # results depend on no global state.
            for place in range(len(order) - 1, 0, -1):
                state = (state * 1103515245 + 12345) & 0x7FFFFFFF
                other = (state * (place + 1)) >> 31
                order[place], order[other] = order[other], order[place]
            worst = 0.0
            for i in order:
                alpha = sign[i] * coefficient[i]
                slope = sign[i] * scores[i] - 1 + ridge[i] * alpha
                if alpha == 0 and slope >= 0:
                    continue
                worst = max(worst, abs(slope))
                updated = np.float32(sign[i] * max(alpha - slope / (gram[i, i] + ridge[i]), 0))
                step = updated - coefficient[i]
                coefficient[i] = updated
                row = gram[i]
                for j in range(samples):
                    scores[j] += step * row[j]
            if worst < tolerance:
                break
