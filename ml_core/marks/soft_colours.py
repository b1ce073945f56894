"""Colour histograms that forgive a change of light and a patch a little out of place."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import block_diag

from ml_core.arrays import Floats, Pixels
from ml_core.classic.birds import Bird
from ml_core.classic.features import CELL_COUNT, COLOURS, GRIDS, ColourHistograms

COLOUR_REACH = np.array([24, 12, 12])
"""In CIELAB: light changes a feather's lightness more than its hue."""
CELL_REACH = 0.6


class SoftColourHistograms(ColourHistograms):
    """A pixel also counts toward nearby colours and cells, and a cube root favours small patches.

    With thirty photos a species, the thesis's hard bins are too sparse for one POOF to stand alone.
    """

    def fit(self, birds: Sequence[Bird], samples: int = 6000) -> SoftColourHistograms:
        super().fit(birds, samples)
        self._among_colours = _sharing(self.palette_ / COLOUR_REACH)
        places = (np.indices(grid).reshape(2, -1).T / CELL_REACH for grid in GRIDS)
        self._among_cells = block_diag(*map(_sharing, places))
        return self

    def __call__(self, crops: Pixels) -> Floats:
        shares = self._among_cells @ self.shares(crops)
        shares = shares.reshape(-1, COLOURS) @ self._among_colours
        softened: Floats = np.cbrt(shares).reshape(len(crops), CELL_COUNT * COLOURS)
        return softened


def _sharing(points: Floats) -> Floats:
    nearness = np.exp(-((points[:, None] - points) ** 2).sum(axis=2) / 2)
    nearness[nearness < 1e-6] = 0  # Subnormal numbers would slow every product.
    sharing: Floats = (nearness / nearness.sum(axis=1, keepdims=True)).astype(np.float32)
    return sharing
