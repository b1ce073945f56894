"""From a descriptor to a probability for each species."""

from dataclasses import dataclass

import numpy as np

from ml_core.arrays import Floats
from ml_core.recogniser.descriptor import BLOCKS
from ml_core.recogniser.numerics import softmax, unit_length

BLOCK_WEIGHTS = unit_length(np.array([1, 0.8, 0.5, 0.5, 0.25], np.float32))


def balanced_features(descriptors: Floats) -> Floats:
    """Expanded descriptors (photos, LENGTH) with each block at its set length."""
    blocks = zip(BLOCK_WEIGHTS, BLOCKS.values(), strict=True)
    return np.hstack([weight * unit_length(descriptors[:, block]) for weight, block in blocks])


def linear_scores(features: Floats, weights: Floats) -> Floats:
    """Each row of ``weights`` ends in its bias."""
    return features @ weights[:, :-1].T + weights[:, -1]


@dataclass(frozen=True)
class Prototypes:
    """Each species' mean, in a space where photos of one species vary alike in all directions."""

    centre: Floats
    whitening: Floats
    means: Floats

    def closeness(self, features: Floats) -> Floats:
        """Cosines: (photos, species)."""
        return unit_length((features - self.centre) @ self.whitening) @ self.means.T


@dataclass(frozen=True)
class Classifier:
    weights: Floats
    """The POOFs, both kinds of SVM and their calibration, folded into one row a species."""
    prototypes: Prototypes
    closeness_gains: Floats
    stranger_logit: float
    """The score to beat: that of a bird which the guide has not learned."""
    confident_from: float
    """The probability at which an answer is "confident"."""

    def logits(self, descriptors: Floats) -> Floats:
        features = balanced_features(descriptors)
        closeness = self.prototypes.closeness(features)
        return linear_scores(features, self.weights) + self.closeness_gains * closeness

    def probabilities(self, logits: Floats) -> Floats:
        """They sum to less than one. The rest is the chance that the bird is none of these."""
        stranger = np.full((*logits.shape[:-1], 1), self.stranger_logit)
        return softmax(np.concatenate([logits, stranger], axis=-1))[..., :-1]
