"""What POOFs are compared with in the thesis's experiment: their base features alone."""

from collections.abc import Sequence

import numpy as np

from ml_core.arrays import Floats
from ml_core.classic.alignment import FIRST_PART, cell_centres
from ml_core.classic.birds import Bird, aligned_crops
from ml_core.classic.features import CELL_COUNT, CELL_SIZES, BaseFeature
from ml_core.geometry import PART_INDEX, PARTS

PATCH_RADIUS = 16


def base_features(birds: Sequence[Bird], bases: Sequence[BaseFeature]) -> Floats:
    """The cells next to each of the twelve parts, end to end; NaN where it is hidden.

    The thesis does not say how it aligned these. Each is aligned by the crown, and the head's
    upper parts by the throat.
    """
    offsets = np.concatenate([cell_centres(size).ravel() for size in CELL_SIZES]) - FIRST_PART
    near = np.maximum(np.abs(offsets.real), np.abs(offsets.imag)) < PATCH_RADIUS
    blocks = []
    for index, part in enumerate(PARTS):
        partner = "throat" if part in ("crown", "forehead", "eye") else "crown"
        shown, crops = aligned_crops(birds, index, PART_INDEX[partner])
        for extract in bases:
            features = extract(crops)
            features = features[:, near.repeat(features.shape[1] // CELL_COUNT)]
            blocks.append(np.full((len(birds), features.shape[1]), np.nan, np.float32))
            blocks[-1][shown] = features
    return np.hstack(blocks)
