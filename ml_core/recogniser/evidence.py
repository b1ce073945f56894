"""Learning the three kinds of evidence for a species, before calibration weighs them."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag

from ml_core.arrays import Floats, Ints
from ml_core.poofs import fit_poofs
from ml_core.recogniser.classifier import Prototypes, linear_scores
from ml_core.recogniser.descriptor import BLOCKS, LENGTH
from ml_core.recogniser.numerics import unit_length
from ml_core.recogniser.similarity import (
    class_means,
    nearest_species,
    visual_distances,
    within_class_whitening,
)
from ml_core.recogniser.species_svms import fit_species_svms
from ml_core.trees import without_hubs

POOFS = 5000
LOOK_ALIKES = 12
LOOK_ALIKE_SHARE = 0.8
LEFT_OUT = 5
"""The thesis's k: how many look-alikes a one-vs-most SVM ignores."""
POOF_SHRINKAGE = 1.0
PROTOTYPE_SHRINKAGE = 0.2
SVM_COST = 2.0
BIAS_FEATURE = 0.5


class PoofSpace:
    """POOFs on backbone features, and SVMs on their scores (thesis 4.1 and 6.2).

    Linear POOFs only change the metric: an SVM on ``features @ P`` equals one on ``features @ L``
    when ``L @ L.T == P @ P.T``, and L has as many columns as a descriptor, not 5,000.
    """

    def fit(self, features: Floats, labels: Ints, distances: Floats) -> "PoofSpace":
        random = np.random.default_rng(0)
        distances = without_hubs(distances)
        # Without whitening, POOFs spend themselves on pose and light, which costs two points.
        whitening = within_class_whitening(features, labels, POOF_SHRINKAGE)
        whitened = features @ whitening
        factors = []
        for block in BLOCKS.values():
            at_part = unit_length(whitened[:, block])
            pairs = _draw_pairs(distances, POOFS * at_part.shape[1] // LENGTH, random)
            distinct, repeats = np.unique(np.sort(pairs), axis=0, return_inverse=True)
            poofs = unit_length(fit_poofs(at_part, labels, distinct)[0])[repeats]
            strengths, axes = np.linalg.eigh(poofs.T @ poofs)
            factors.append(axes * np.sqrt(strengths.clip(0)))
        factor = whitening @ block_diag(*factors)
        scores = features @ factor
        scale = np.sqrt((scores**2).sum(axis=1).mean())
        self.projection_: Floats = block_diag(factor / scale, np.float32(BIAS_FEATURE))
        self._rows = np.column_stack([scores / scale, np.full(len(scores), BIAS_FEATURE, "f")])
        self._labels, self._distances = labels, distances
        return self

    def svms(self, left_out: int) -> Floats:
        """Weights on the features, then a bias, for each species. Zero gives one-vs-all."""
        ignored = nearest_species(self._distances, min(left_out, (len(self._distances) - 1) // 2))
        weights: Floats = fit_species_svms(self._rows, self._labels, ignored, SVM_COST)
        return weights @ self.projection_.T


@dataclass(frozen=True)
class Evidence:
    one_vs_all: Floats
    one_vs_most: Floats
    prototypes: Prototypes
    distances: Floats

    def scores(self, features: Floats) -> Floats:
        """(photos, species, 3)."""
        svms = [linear_scores(features, svm) for svm in (self.one_vs_all, self.one_vs_most)]
        return np.stack([*svms, self.prototypes.closeness(features)], axis=-1)


def fit_evidence(features: Floats, labels: Ints) -> Evidence:
    """``labels`` run from zero with none missing."""
    prototypes = fit_prototypes(features, labels)
    distances = visual_distances(prototypes.means)
    space = PoofSpace().fit(features, labels, distances)
    return Evidence(space.svms(0), space.svms(LEFT_OUT), prototypes, distances)


def fit_prototypes(features: Floats, labels: Ints) -> Prototypes:
    centre = class_means(features, labels).mean(axis=0)
    whitening = within_class_whitening(features, labels, PROTOTYPE_SHRINKAGE)
    means = class_means(unit_length((features - centre) @ whitening), labels)
    return Prototypes(centre, whitening / np.abs(whitening).max(), unit_length(means))


def _draw_pairs(distances: Floats, count: int, random: np.random.Generator) -> Ints:
    species = len(distances)
    nearest = nearest_species(distances, LOOK_ALIKES)
    first = random.integers(species, size=count)
    look_alike = nearest[first, random.integers(nearest.shape[1], size=count)]
    any_other = (first + random.integers(1, species, size=count)) % species
    second = np.where(random.random(count) < LOOK_ALIKE_SHARE, look_alike, any_other)
    return np.column_stack([first, second])
