"""Nested cross-validation: judging the best of many POOFs without letting it flatter itself.

A POOF is fitted on every way of leaving out none, one or two of five folds. The fits that leave
out two give the inner scores, by which marks are chosen with one fold unseen; those that leave
out one then test that choice.
"""

from itertools import combinations

import numpy as np
from scipy.special import ndtr

from ml_core.arrays import Bools, Floats
from ml_core.averages import known_mean

FOLDS = 5
_LEFT_OUT = [set(folds) for size in (0, 1, 2) for folds in combinations(range(FOLDS), size)]
EVERY_PHOTO = FOLDS
"""The view in which no fold is kept back: the one that chooses the marks to show."""


class Folds:
    """Folds of neighbouring photos, so that one photographer's, listed together, stay together."""

    def __init__(self, first_count: int, second_count: int) -> None:
        counts = first_count, second_count
        self.is_first: Bools = np.repeat([True, False], counts)
        self.fold = np.concatenate([np.arange(count) * FOLDS // count for count in counts])
        learned = np.array([~np.isin(self.fold, list(folds)) for folds in _LEFT_OUT])
        self.signs: Floats = np.where(self.is_first, 1.0, -1.0) * learned
        """One row a fit. The first learns from every photo."""
        self.visible: Bools = self.fold != np.arange(FOLDS + 1)[:, None]
        """For each view, the photos that it may use."""
        self._fit = np.array(
            [
                [_LEFT_OUT.index({view, fold} - {EVERY_PHOTO}) for fold in self.fold]
                for view in range(FOLDS + 1)
            ]
        )

    def held_out(self, scores: Floats) -> Floats:
        """(views, photos) from (fits, photos): by the fit that saw neither photo nor fold."""
        picked: Floats = scores[self._fit, np.arange(len(self.fold))]
        return picked


def _moments(values: Floats, members: Bools) -> tuple[Floats, Floats]:
    mean = known_mean(values, members)
    return mean, np.sqrt(known_mean((values - mean[..., None]) ** 2, members)) + 1e-9


def boundary(values: Floats, is_first: Bools, used: Bools) -> Floats:
    """The value that is as many standard deviations from one species' mean as from the other's."""
    first, first_spread = _moments(values, used & is_first)
    second, second_spread = _moments(values, used & ~is_first)
    return second + (first - second) * second_spread / (first_spread + second_spread)


def outcomes(values: Floats, threshold: Floats, is_first: Bools) -> Floats:
    """1 where a value puts its photo in the right species, 0 where not, NaN where it is NaN."""
    return np.where(np.isnan(values), np.nan, (values > threshold[..., None]) == is_first)


def accuracy(right: Floats, is_first: Bools) -> Floats:
    """The mean of the two species' shares, so that the commoner cannot carry it."""
    return (known_mean(right, is_first) + known_mean(right, ~is_first)) / 2


def merit(values: Floats, is_first: Bools, used: Bools) -> Floats:
    """How well values that are higher for the first species part the two, from 0 to 1.

    Accuracy on sixty photos often ties, so it is averaged with the accuracy that the gap between
    the means predicts (equation 5.1, on the same scale).
    """
    values = np.where(used, values, np.nan)
    right = accuracy(outcomes(values, boundary(values, is_first, used), is_first), is_first)
    first, first_spread = _moments(values, is_first)
    second, second_spread = _moments(values, ~is_first)
    predicted = ndtr((first - second) / (first_spread + second_spread))
    merits: Floats = np.nan_to_num((right + predicted) / 2)
    return merits


def lower_bound(share: float, count: float, z: float = 1.645) -> float:
    """Wilson's bound: the true share is above it, nineteen times in twenty."""
    spread = z * np.sqrt(share * (1 - share) / count + (z / (2 * count)) ** 2)
    return float((share + z**2 / (2 * count) - spread) / (1 + z**2 / count))
