"""A pair's 264 POOFs: twelve feature parts, eleven aligning parts and two base features."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ml_core.arrays import Floats
from ml_core.classic.alignment import cell_centres
from ml_core.classic.birds import aligned_crops
from ml_core.classic.features import AROUND_FIRST, AROUND_SECOND, CELL_COUNT, ColourHistograms, hog
from ml_core.classic.vocabulary import PART_PAIRS
from ml_core.marks.surfaces import Surfaces
from ml_core.marks.validation import Folds
from ml_core.marks.wording import FEWEST_PHOTOS
from ml_core.poofs import Contrast

C = 1.0
COLOUR_SOFTNESS = 12
LEAST_SHOWN = 0.6
"""Of each species' photos must show both parts, or the mark would seldom be of use."""


@dataclass(eq=False)
class Candidate:
    kind: str
    parts: tuple[int, int]
    """The two that align its crop, in the crop's order."""
    scores: Floats
    """(views, photos), all out of fold; NaN where a part is hidden."""
    evidence: Floats
    """Each cell's weights times the difference of the two species' means."""


def learn_candidates(
    surfaces: Surfaces, folds: Folds, part_pairs: Iterable[tuple[int, int]] = PART_PAIRS
) -> list[Candidate]:
    bases = {"color": ColourHistograms(COLOUR_SOFTNESS).fit(surfaces.birds), "pattern": hog}
    totals = np.bincount(folds.is_first)
    candidates = []
    for parts in part_pairs:
        shown, crops = aligned_crops(surfaces.birds, *parts)
        is_first = folds.is_first[shown]
        counts = np.bincount(is_first, minlength=2)
        if (counts < np.maximum(LEAST_SHOWN * totals, FEWEST_PHOTOS - 2)).any():
            continue
        contrast_of_means = np.where(is_first, 1 / counts[1], -1 / counts[0]).astype(np.float32)
        on_bird = _cells_on_bird(surfaces, parts)[shown]
        for kind, extract in bases.items():
            features = _without_background(extract(crops), on_bird)
            difference = contrast_of_means @ features
            contrast = Contrast(features, CELL_COUNT)
            for fits in contrast.fit_around(
                folds.signs[:, shown], C, (AROUND_FIRST, AROUND_SECOND)
            ):
                scores = np.full(folds.signs.shape, np.nan, np.float32)
                scores[:, shown] = fits.scores
                weights, _ = contrast.linear(fits.only(0))
                evidence = (weights * difference).reshape(CELL_COUNT, -1).sum(axis=1)
                candidates.append(Candidate(kind, parts, folds.held_out(scores), evidence.clip(0)))
    return candidates


def _cells_on_bird(surfaces: Surfaces, parts: tuple[int, int]) -> Floats:
    """(birds, cells): how much of each cell is bird."""
    fine = surfaces.near_bird(parts, cell_centres(8).ravel()).astype(np.float32)
    coarse = fine.reshape(-1, 4, 2, 8, 2).mean(axis=(2, 4))
    return np.hstack([fine, coarse.reshape(len(fine), -1)])


def _without_background(features: Floats, on_bird: Floats) -> Floats:
    """Features about their cells' means, and zero off the bird, where they then say nothing."""
    cells = features.reshape(*on_bird.shape, -1)
    means = np.einsum("bcv,bc->cv", cells, on_bird) / (on_bird.sum(axis=0)[:, None] + 1e-3)
    cells -= means
    cells *= on_bird[:, :, None]
    return features
