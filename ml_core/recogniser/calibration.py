"""Weighing the kinds of evidence into probabilities, from photos that were held out.

Each weight depends on the species' number of photos, so that one learned from two competes fairly
with one learned from thirty.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from ml_core.arrays import Bools, Floats, Ints
from ml_core.recogniser.classifier import Classifier
from ml_core.recogniser.evidence import Evidence
from ml_core.recogniser.numerics import softmax

RIVALS = 30
"""Only each photo's strongest candidates are kept; the rest have no probability to speak of."""
STRANGER_SHARE = 0.01
"""The assumed share of uploads that show a bird which the guide has not learned."""
WRONG_LABELS = 0.03
"""Without allowing for them, a few mislabelled photos make every answer timid."""
POPULARITY = 0.15
"""Much-photographed birds are also much asked about: odds grow as this power of the photos."""
WANTED_PRECISION = 0.96
WANTED_DOUBT = 0.82
"""Both lie above what we promise, 95% right and 80% of strangers doubted, to allow for chance."""
FEWEST_TO_TUNE = 100

TYPICAL = np.array([2, 0.5, 8, 1.5, 1, 1.5, 7, -2, 2.5])
"""Where the fit starts, and what a guide with few photos to hold out stays near."""
TYPICAL_THRESHOLD = 0.88


@dataclass(frozen=True)
class Trials:
    """Held-out photos with their strongest candidates, each judged by a model of its own fold."""

    photos: Ints
    species: Ints
    """(trials, RIVALS), or -1 as padding."""
    scores: Floats
    """(trials, RIVALS, 3)."""
    photo_counts: Ints
    truth: Ints
    """Which candidate is right; RIVALS when the model had not learned the species."""
    weights: Floats

    @property
    def strangers(self) -> Bools:
        strangers: Bools = self.truth == RIVALS
        return strangers

    def probabilities(self, parameters: Floats, popularity: float = POPULARITY) -> Floats:
        """(trials, RIVALS + 1), the last for a stranger."""
        logits = (self.scores * _gains(parameters, self.photo_counts)).sum(axis=2)
        logits += _offsets(parameters, self.photo_counts, popularity)
        logits[self.species < 0] = -1e9
        return softmax(np.column_stack([logits, np.full(len(logits), parameters[-1])]))


def fit_calibration(trials: Trials) -> Floats:
    """The parameters under which the trials' true species are likeliest."""
    weights, strangers = trials.weights.astype(float), trials.strangers
    if strangers.any():
        weights[strangers] *= STRANGER_SHARE * weights[~strangers].sum() / weights[strangers].sum()
    thinness = _thinness(trials.photo_counts)[..., None]
    terms = np.concatenate([trials.scores, trials.scores * thinness, thinness, thinness**2], axis=2)
    right = np.eye(RIVALS + 1)[trials.truth]

    def loss(parameters: Floats) -> tuple[float, Floats]:
        probabilities = trials.probabilities(parameters, popularity=0)
        labelled_right = (1 - WRONG_LABELS) * (probabilities * right).sum(axis=1)
        likelihood = labelled_right + WRONG_LABELS / RIVALS
        errors = (probabilities - right) * (weights * labelled_right / likelihood)[:, None]
        slope = np.append(np.tensordot(errors[:, :-1], terms, 2), errors[:, -1].sum())
        drift = parameters - TYPICAL
        return 0.05 * drift @ drift - weights @ np.log(likelihood), slope + 0.1 * drift

    fitted: Floats = minimize(loss, TYPICAL, jac=True, method="BFGS", options={"gtol": 0.01}).x
    return fitted


def choose_threshold(trials: Trials, probabilities: Floats) -> float:
    """The lowest probability at which answers are right enough, and enough strangers doubted."""
    strangers, weights = trials.strangers, trials.weights
    if min(strangers.sum(), (~strangers).sum()) < FEWEST_TO_TUNE:
        return TYPICAL_THRESHOLD
    best, right = probabilities[:, :-1].max(axis=1), probabilities.argmax(axis=1) == trials.truth
    for threshold in np.arange(120, 199) / 200:
        sure = weights * (best >= threshold)
        precise = sure[right].sum() >= WANTED_PRECISION * sure[~strangers].sum()
        doubting = sure[strangers].sum() <= (1 - WANTED_DOUBT) * weights[strangers].sum()
        if precise and doubting:
            break
    return float(threshold)


def calibrated(
    evidence: Evidence, photo_counts: Ints, parameters: Floats, threshold: float
) -> Classifier:
    gains = _gains(parameters, photo_counts)
    weights = gains[:, :1] * evidence.one_vs_all + gains[:, 1:2] * evidence.one_vs_most
    weights[:, -1] += _offsets(parameters, photo_counts, POPULARITY)
    return Classifier(
        weights.astype(np.float32),
        evidence.prototypes,
        gains[:, 2].astype(np.float32),
        float(parameters[-1]),
        threshold,
    )


def _thinness(photo_counts: Ints) -> Floats:
    return 1 / np.sqrt(np.maximum(photo_counts, 1))


def _gains(parameters: Floats, photo_counts: Ints) -> Floats:
    return parameters[:3] + parameters[3:6] * _thinness(photo_counts)[..., None]


def _offsets(parameters: Floats, photo_counts: Ints, popularity: float) -> Floats:
    thinness = _thinness(photo_counts)
    favour = popularity * np.log(photo_counts.clip(1, 30) / 10)
    offsets: Floats = parameters[6] * thinness + parameters[7] * thinness**2 + favour
    return offsets
