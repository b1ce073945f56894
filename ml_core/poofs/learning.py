"""Learning POOFs from base features that are already extracted at one part."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ml_core.arrays import Bools, Floats, Ints
from ml_core.poofs.cells import Cells
from ml_core.poofs.svm import balanced_costs, solve_duals


class DualPoofs(NamedTuple):
    """POOFs learned on subsets of the same photos, one a row."""

    coefficients: Floats
    offsets: Floats
    masks: Bools
    """The cells that each reads."""
    scores: Floats
    """Of every photo, including those that the POOF did not learn from."""

    def only(self, row: int) -> DualPoofs:
        return DualPoofs(*(field[row : row + 1] for field in self))  # type: ignore[arg-type]


class Contrast:
    """The base features (photos, dimensions) of two classes, ready for many fits.

    Each cell's Gram matrix is computed once, so a further fold or mask costs almost nothing.
    ``signs`` below is (fits, photos): 1 or -1 by class, and 0 for a photo to leave out.
    """

    def __init__(self, features: Floats, cell_count: int = 1) -> None:
        photos = len(features)
        self._centre = features.mean(axis=0, dtype=np.float32)
        self._centred = np.subtract(features, self._centre, dtype=np.float32)
        by_cell = self._centred.reshape(photos, cell_count, -1).transpose(1, 0, 2)
        transposed = np.ascontiguousarray(by_cell.transpose(0, 2, 1))
        self._grams = (by_cell @ transposed).reshape(cell_count, -1)

    def fit(self, signs: Floats, C: float, masks: Bools | None = None) -> DualPoofs:
        """One class-balanced SVM for each row of ``signs``, on all cells or on that row's mask."""
        fits, photos = signs.shape
        read = np.ones((1, len(self._grams)), bool) if masks is None else masks
        grams = (read.astype(np.float32) @ self._grams).reshape(-1, photos, photos)
        # The bias is the weight of a constant feature as large as a typical photo's.
        constant = np.trace(grams, axis1=1, axis2=2) / photos
        grams += constant[:, None, None]
        coefficients = solve_duals(grams, signs, balanced_costs(signs, C))
        return DualPoofs(
            coefficients,
            offsets=constant * coefficients.sum(axis=1),
            masks=np.broadcast_to(read, (fits, len(self._grams))),
            scores=(grams @ coefficients[:, :, None])[:, :, 0],
        )

    def fit_around(self, signs: Floats, C: float, parts: Sequence[Cells]) -> list[DualPoofs]:
        """Steps 3 to 6 of thesis 4.1, for each feature part that shares this crop."""
        sizes = [rows * columns for rows, columns in parts[0].grids]
        ends = np.cumsum(sizes)
        by_cell = self._centred.reshape(len(self._centred), ends[-1], -1)
        strengths = []
        for start, end in zip(ends - sizes, ends, strict=True):
            grid = np.zeros((1, ends[-1]), bool)
            grid[0, start:end] = True
            features = by_cell[:, start:end].reshape(len(by_cell), -1)
            weights = self.fit(signs, C, grid).coefficients @ features
            strengths.append(np.abs(weights).reshape(len(signs), end - start, -1).max(axis=2))
        joined = np.concatenate(strengths, axis=1)
        return [self.fit(signs, C, cells.regions(joined)) for cells in parts]

    def linear(self, poofs: DualPoofs) -> tuple[Floats, Floats]:
        """Weights and biases such that ``features @ weights.T + biases`` gives the scores."""
        by_cell = (poofs.coefficients @ self._centred).reshape(*poofs.masks.shape, -1)
        weights = (by_cell * poofs.masks[:, :, None]).reshape(len(by_cell), -1)
        return weights, poofs.offsets - weights @ self._centre


def fit_poofs(
    features: Floats, labels: Ints, pairs: Ints, C: float = 1.0, cells: Cells | None = None
) -> tuple[Floats, Floats]:
    """One POOF for each pair of classes, as weights (pairs, dimensions) and biases (pairs,).

    ``features @ weights.T + biases`` is positive for the first class of a pair. Both classes weigh
    the same, whatever their sizes. A pair of which a class has no photo gets all zeros. With
    ``cells``, each POOF is limited to the telling region round its part.
    """
    weights = np.zeros((len(pairs), features.shape[1]), np.float32)
    biases = np.zeros(len(pairs), np.float32)
    members = {label: np.flatnonzero(labels == label) for label in np.unique(pairs)}
    for index, (first, second) in enumerate(pairs):
        sizes = len(members[first]), len(members[second])
        if not all(sizes):
            continue
        rows = np.concatenate([members[first], members[second]])
        signs = np.repeat([1.0, -1.0], sizes)[None]
        contrast = Contrast(features[rows], cells.count if cells else 1)
        poof = contrast.fit_around(signs, C, [cells])[0] if cells else contrast.fit(signs, C)
        weights[index : index + 1], biases[index : index + 1] = contrast.linear(poof)
    return weights, biases
