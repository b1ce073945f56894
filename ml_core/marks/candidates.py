"""A pair's 264 POOFs: twelve feature parts, eleven aligning parts and two base features."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ml_core.arrays import Floats
from ml_core.classic.alignment import cell_centres
from ml_core.classic.birds import aligned_crops
from ml_core.classic.features import BOTH_ENDS, CELL_COUNT, BaseFeature, hog
from ml_core.classic.vocabulary import PART_PAIRS
from ml_core.marks.soft_colours import SoftColourHistograms
from ml_core.marks.surfaces import Surfaces
from ml_core.marks.validation import Folds
from ml_core.marks.wording import FEWEST_PHOTOS
from ml_core.poofs import Contrast

C = 1.0
LEAST_SHOWN = 0.6
"""Of each species' photos must show both parts, or the mark would seldom be of use."""


class Poof(NamedTuple):
    """What it takes to score other birds."""

    extract: BaseFeature
    cell_means: Floats
    weights: Floats
    bias: float


@dataclass(eq=False)
class Candidate:
    kind: str
    parts: tuple[int, int]
    """The two that align its crop, in the crop's order."""
    poof: Poof
    scores: Floats
    """(views, photos), all out of fold; NaN where a part is hidden."""
    evidence: Floats
    """Each cell's weights times the difference of the two species' means."""

    def score(self, surfaces: Surfaces) -> Floats:
        """On birds that it did not learn from; NaN where a part is hidden."""
        shown, crops = aligned_crops(surfaces.birds, *self.parts)
        cells = self.poof.extract(crops).reshape(len(crops), *self.poof.cell_means.shape)
        cells = (cells - self.poof.cell_means) * _cells_on_bird(surfaces, self.parts)[shown]
        scores = np.full(len(surfaces.birds), np.nan)
        scores[shown] = (cells * self.poof.weights).sum(axis=(1, 2)) + self.poof.bias
        return scores


def learn_candidates(
    surfaces: Surfaces, folds: Folds, part_pairs: Iterable[tuple[int, int]] = PART_PAIRS
) -> list[Candidate]:
    """Off the bird a cell takes its mean value, so the background has nothing to teach."""
    bases: dict[str, BaseFeature] = {
        "color": SoftColourHistograms().fit(surfaces.birds),
        "pattern": hog,
    }
    needed = np.maximum(LEAST_SHOWN * np.bincount(folds.is_first), FEWEST_PHOTOS - 2)
    candidates = []
    for parts in part_pairs:
        shown, crops = aligned_crops(surfaces.birds, *parts)
        is_first = folds.is_first[shown]
        counts = np.bincount(is_first, minlength=2)
        if (counts < needed).any():
            continue
        first_less_second = np.where(is_first, 1 / counts[1], -1 / counts[0]).astype(np.float32)
        on_bird = _cells_on_bird(surfaces, parts)[shown]
        for kind, extract in bases.items():
            cells = extract(crops).reshape(len(crops), CELL_COUNT, -1)
            means = np.einsum("bcv,bc->cv", cells, on_bird[..., 0]) / (on_bird.sum(axis=0) + 1e-3)
            cells -= means
            cells *= on_bird
            features = cells.reshape(len(cells), -1)
            difference = (first_less_second @ features).reshape(means.shape)
            contrast = Contrast(features, CELL_COUNT)
            for fits in contrast.fit_around(folds.signs[:, shown], C, BOTH_ENDS):
                scores = np.full(folds.signs.shape, np.nan, np.float32)
                scores[:, shown] = fits.scores
                weights, biases = contrast.linear(fits.only(0))
                poof = Poof(extract, means, weights.reshape(means.shape), float(biases[0]))
                evidence = (poof.weights * difference).sum(axis=1).clip(0)
                candidates.append(Candidate(kind, parts, poof, folds.held_out(scores), evidence))
    return candidates


def _cells_on_bird(surfaces: Surfaces, parts: tuple[int, int]) -> Floats:
    """(birds, cells, 1): how much of each cell is bird."""
    fine = surfaces.near_bird(parts, cell_centres(8).ravel()).astype(np.float32)
    coarse = fine.reshape(-1, 4, 2, 8, 2).mean(axis=(2, 4))
    return np.hstack([fine, coarse.reshape(len(fine), -1)])[:, :, None]
