"""From a descriptor to a probability for each species."""

from dataclasses import dataclass

import numpy as np

from ml_core.arrays import Floats, Ints
from ml_core.recogniser.answer import FEW_PHOTOS
from ml_core.recogniser.descriptor import BLOCKS
from ml_core.recogniser.numerics import softmax, unit_length

BLOCK_WEIGHTS = unit_length(np.array([1, 0.8, 0.5, 0.5, 0.25], np.float32))
COSINE_SCALE = 4
"""Makes cosines spread about as widely as an SVM's scores."""
UNRELATED = np.array([-1, -1, 0, 0], np.float32)
"""What each of the four scores gives a bird that is nothing like the species."""


def balanced_features(descriptors: Floats) -> Floats:
    """Expanded descriptors (photos, LENGTH) with each block at its set length."""
    blocks = zip(BLOCK_WEIGHTS, BLOCKS.values(), strict=True)
    return np.hstack([weight * unit_length(descriptors[:, block]) for weight, block in blocks])


def linear_scores(features: Floats, weights: Floats) -> Floats:
    """Each row of ``weights`` ends in its bias."""
    return features @ weights[:, :-1].T + weights[:, -1]


def with_squares(scores: Floats) -> Floats:
    """The four scores, then the square of how far each stands above an unrelated bird's."""
    return np.concatenate([scores, np.maximum(scores - UNRELATED, 0) ** 2], axis=-1)


def assurance(probabilities: Floats, photo_counts: Ints, group: list[int] | None = None) -> Floats:
    """The first answer's probability, were thin species and unlearned birds twice as common.

    A verdict rests on this, so that it holds for a birder who meets such birds often. Given a
    group of species, it is that group's.
    """
    species = np.arange(probabilities.shape[-1])
    named = np.isin(species, group) if group else species == probabilities.argmax(-1, keepdims=True)
    thin_rivals = (probabilities * (~named & (photo_counts < FEW_PHOTOS))).sum(axis=-1)
    unlearned = 1 - probabilities.sum(axis=-1)
    assured: Floats = (probabilities * named).sum(axis=-1) / (1 + thin_rivals + unlearned)
    return assured


@dataclass(frozen=True)
class Prototypes:
    """Each species' mean, in a space where photos of one species vary alike in all directions."""

    centre: Floats
    whitening: Floats
    means: Floats

    def directions(self, features: Floats) -> Floats:
        whitened: Floats = features @ self.whitening
        whitened -= self.centre @ self.whitening
        whitened /= np.sqrt(np.vecdot(whitened, whitened))[:, None]
        return whitened


@dataclass(frozen=True)
class Evidence:
    one_vs_all: Floats
    one_vs_most: Floats
    """Like ``one_vs_all``, the POOFs and the SVM on them, folded into one row a species."""
    prototypes: Prototypes
    peculiarities: Floats
    """What the other species' means cannot explain of each mean. With few photos, much is noise."""

    def scores(self, features: Floats) -> Floats:
        """(photos, species, 4)."""
        directions = COSINE_SCALE * self.prototypes.directions(features)
        svms = [linear_scores(features, svm) for svm in (self.one_vs_all, self.one_vs_most)]
        cosines = [directions @ rows.T for rows in (self.prototypes.means, self.peculiarities)]
        return np.stack([*svms, *cosines], axis=-1)


@dataclass(frozen=True)
class Classifier:
    evidence: Evidence
    gains: Floats
    """(species, 8): the weight of each score, and of its square."""
    offsets: Floats
    stranger_logit: float
    """The score to beat: that of a bird which the guide has not learned."""
    confident_from: float
    """The ``assurance`` at which an answer is "confident"."""

    def logits(self, descriptors: Floats) -> Floats:
        terms = with_squares(self.evidence.scores(balanced_features(descriptors)))
        logits: Floats = np.einsum("pst,st->ps", terms, self.gains) + self.offsets
        return logits

    def probabilities(self, logits: Floats) -> Floats:
        """They sum to less than one. The rest is the chance that the bird is none of these."""
        stranger = np.full((*logits.shape[:-1], 1), self.stranger_logit)
        return softmax(np.concatenate([logits, stranger], axis=-1))[..., :-1]


@dataclass(frozen=True)
class Format1Classifier:
    """As releases of format 1 store it: both SVMs and their calibration in one row a species."""

    weights: Floats
    prototypes: Prototypes
    closeness_gains: Floats
    stranger_logit: float
    confident_from: float

    def upgraded(self) -> Classifier:
        """One that gives the same probabilities."""
        evidence = Evidence(self.weights, self.weights, self.prototypes, self.prototypes.means)
        gains = np.zeros((len(self.weights), 2 * len(UNRELATED)), np.float32)
        gains[:, 0], gains[:, 2] = 1, self.closeness_gains / COSINE_SCALE
        offsets = np.zeros(len(gains), np.float32)
        return Classifier(evidence, gains, offsets, self.stranger_logit, self.confident_from)
