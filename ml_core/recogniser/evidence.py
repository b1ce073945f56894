"""Learning the four kinds of evidence for a species, before calibration weighs them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import block_diag

from ml_core.arrays import Floats, Ints
from ml_core.poofs import fit_poofs
from ml_core.recogniser.calibration import Traits
from ml_core.recogniser.classifier import Evidence, Prototypes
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
PECULIARITY_RIDGE = 0.15
SVM_COST = 2.0
BIAS_FEATURE = 0.5


class PoofSpace:
    """POOFs on backbone features, and SVMs on their scores (thesis 4.1 and 6.2).

    Linear POOFs only change the metric: an SVM on ``features @ P`` equals one on ``features @ L``
    when ``L @ L.T == P @ P.T``, and L has as many columns as a descriptor, not 5,000.
    """

    def fit(self, features: Floats, labels: Ints, distances: Floats) -> PoofSpace:
        random = np.random.default_rng(0)
        distances = without_hubs(distances)
        # Without whitening, POOFs spend themselves on pose and light, which costs two points.
        whitening = within_class_whitening(features, labels, POOF_SHRINKAGE)
        factors = []
        for block in BLOCKS.values():
            at_part = unit_length(features @ whitening[:, block])
            pairs = _draw_pairs(distances, POOFS * at_part.shape[1] // LENGTH, random)
            distinct, repeats = np.unique(np.sort(pairs), axis=0, return_inverse=True)
            poofs = unit_length(fit_poofs(at_part, labels, distinct)[0])[repeats]
            strengths, axes = np.linalg.eigh(poofs.T @ poofs)
            factors.append(axes * np.sqrt(strengths.clip(0)))
        factor = whitening @ block_diag(*factors)
        self._rows = features @ np.pad(factor, ((0, 0), (0, 1)))
        scale = np.sqrt(np.vecdot(self._rows, self._rows).mean())
        self._rows /= scale
        self._rows[:, -1] = BIAS_FEATURE
        self.projection_: Floats = block_diag(factor / scale, np.float32(BIAS_FEATURE))
        self._labels, self._distances = labels, distances
        return self

    def svms(self, left_out: int) -> Floats:
        """Weights on the features, then a bias, for each species. Zero gives one-vs-all."""
        ignored = nearest_species(self._distances, min(left_out, (len(self._distances) - 1) // 2))
        weights: Floats = fit_species_svms(self._rows, self._labels, ignored, SVM_COST)
        return weights @ self.projection_.T


@dataclass(frozen=True)
class Lesson:
    evidence: Evidence
    traits: Traits
    distances: Floats


def fit_evidence(features: Floats, labels: Ints, photo_counts: Ints) -> Lesson:
    """``labels`` run from zero with none missing."""
    prototypes, coherence = _fit_prototypes(features, labels)
    means = prototypes.means
    scatter = means.T @ means + PECULIARITY_RIDGE * np.eye(LENGTH, dtype=np.float32)
    peculiarities = np.linalg.solve(scatter, means.T).T
    traits = Traits(photo_counts, _crowding(means), coherence)
    distances = visual_distances(means)
    space = PoofSpace().fit(features, labels, distances)
    evidence = Evidence(space.svms(0), space.svms(LEFT_OUT), prototypes, peculiarities)
    return Lesson(evidence, traits, distances)


def _fit_prototypes(features: Floats, labels: Ints) -> tuple[Prototypes, Floats]:
    """With the coherence of each species."""
    centre = class_means(features, labels).mean(axis=0)
    whitening = within_class_whitening(features, labels, PROTOTYPE_SHRINKAGE)
    meanless = Prototypes(centre, whitening / np.abs(whitening).max(), np.empty(0))
    means = class_means(meanless.directions(features), labels)
    return replace(meanless, means=unit_length(means)), np.linalg.norm(means, axis=1)


def _crowding(means: Floats) -> Floats:
    cosines = means @ means.T
    cosines.sort(axis=1)
    crowding: Floats = cosines[:, -4:-1].mean(axis=1)
    return crowding


def _draw_pairs(distances: Floats, count: int, random: np.random.Generator) -> Ints:
    species = len(distances)
    nearest = nearest_species(distances, LOOK_ALIKES)
    first = random.integers(species, size=count)
    look_alike = nearest[first, random.integers(nearest.shape[1], size=count)]
    any_other = (first + random.integers(1, species, size=count)) % species
    second = np.where(random.random(count) < LOOK_ALIKE_SHARE, look_alike, any_other)
    return np.column_stack([first, second])
