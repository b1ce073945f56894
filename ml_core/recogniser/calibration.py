"""Weighing the kinds of evidence into probabilities, from photos that were held out.

The weights depend on each species' traits, above all its number of photos, so that one learned
from two competes fairly with one learned from thirty.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from ml_core.arrays import Bools, Floats, Ints
from ml_core.recogniser.answer import FEW_PHOTOS
from ml_core.recogniser.classifier import Classifier, Evidence, assurance, with_squares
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
THIN_PRECISION = 0.95
"""Wanted even of the photos of thin species alone."""
FEWEST_TO_TUNE = 100
STIFFNESS = 0.05


@dataclass(frozen=True)
class Traits:
    """What is known of species apart from any one photo. The arrays have one shape."""

    photos: Ints
    crowding: Floats
    """The mean cosine to the three nearest species."""
    coherence: Floats
    """The mean cosine of the species' own photos to it."""

    def __getitem__(self, species: Ints) -> Traits:
        return Traits(self.photos[species], self.crowding[species], self.coherence[species])

    @property
    def thinness(self) -> Floats:
        """(..., 2): one, and a value that falls from one towards zero as photos are added."""
        falling = 1 / np.sqrt(self.photos.clip(1), dtype=np.float32)
        return np.stack([np.ones_like(falling), falling], axis=-1)

    @property
    def standing(self) -> Floats:
        """(..., 3), centred and scaled so that each varies by about one."""
        centred = [self.thinness[..., 1], 4 * (self.crowding - 0.6), 4 * (self.coherence - 0.8)]
        return np.stack(centred, axis=-1)

    @property
    def favour(self) -> Floats:
        favour: Floats = POPULARITY * np.log(self.photos.clip(1, 30) / 10)
        return favour


@dataclass(frozen=True)
class Calibration:
    weights: Floats
    """A column for each score, each square and each trait of ``Traits.standing``.

    The first row counts for every species alike, and the second in proportion to its thinness.
    """
    stranger_logit: float

    def classifier(self, evidence: Evidence, traits: Traits, threshold: float) -> Classifier:
        gains, on_standing = np.split((traits.thinness @ self.weights).astype(np.float32), [8], 1)
        offsets = (on_standing * traits.standing).sum(axis=1) + traits.favour
        return Classifier(evidence, gains, offsets, self.stranger_logit, threshold)


TYPICAL = Calibration(
    np.array([[2, 0.5, 2, 0, 0, 0, 0, 0, 7, 0, 0], [1.5, 1, 0.4, 0, 0, 0, 0, 0, -2, 0, 0]]), 2.5
)
"""Where the fit starts, and what a guide with few photos to hold out stays near."""
TYPICAL_THRESHOLD = 0.86


@dataclass(frozen=True)
class Trials:
    """Held-out photos with their strongest candidates, each judged by a model of its own fold."""

    photos: Ints
    species: Ints
    """(trials, RIVALS), or -1 as padding."""
    scores: Floats
    """(trials, RIVALS, 4)."""
    traits: Traits
    truth: Ints
    """Which candidate is right; RIVALS when the model had not learned the species."""
    weights: Floats

    @property
    def strangers(self) -> Bools:
        strangers: Bools = self.truth == RIVALS
        return strangers

    @property
    def of_thin_species(self) -> Bools:
        is_right = np.arange(RIVALS) == self.truth[:, None]
        thin: Bools = (is_right & (self.traits.photos < FEW_PHOTOS)).any(axis=1)
        return thin

    def terms(self) -> Floats:
        """What a calibration's weights multiply: (trials, RIVALS, weights)."""
        columns = np.concatenate([with_squares(self.scores), self.traits.standing], axis=2)
        terms = self.traits.thinness[..., :, None] * columns[..., None, :]
        return terms.reshape(*self.species.shape, -1)

    def probabilities(self, calibration: Calibration) -> Floats:
        """(trials, RIVALS + 1), the last for a stranger."""
        logits = self.terms() @ calibration.weights.ravel().astype(np.float32) + self.traits.favour
        return self.shares(logits, calibration.stranger_logit)

    def shares(self, logits: Floats, stranger_logit: float) -> Floats:
        logits = np.where(self.species < 0, -1e9, logits)
        return softmax(np.column_stack([logits, np.full(len(logits), stranger_logit)]))


def fit_calibration(trials: Trials) -> Calibration:
    """The one under which the trials' true species are likeliest."""
    weights, strangers = trials.weights.astype(float), trials.strangers
    if strangers.any():
        weights[strangers] *= STRANGER_SHARE * weights[~strangers].sum() / weights[strangers].sum()
    terms, right = trials.terms(), np.eye(RIVALS + 1, dtype=bool)[trials.truth]
    typical = np.append(TYPICAL.weights, TYPICAL.stranger_logit)

    def loss(parameters: Floats) -> tuple[float, Floats]:
        probabilities = trials.shares(terms @ parameters[:-1].astype(np.float32), parameters[-1])
        labelled_right = (1 - WRONG_LABELS) * probabilities[right]
        likelihood = labelled_right + WRONG_LABELS / RIVALS
        errors = (probabilities - right) * (weights * labelled_right / likelihood)[:, None]
        slope = np.tensordot(errors[:, :-1].astype(np.float32), terms, 2)
        drift = parameters - typical
        return (
            STIFFNESS * drift @ drift - weights @ np.log(likelihood),
            np.append(slope, errors[:, -1].sum()) + 2 * STIFFNESS * drift,
        )

    fitted = minimize(loss, typical, jac=True, method="BFGS", options={"gtol": 0.05}).x
    return Calibration(fitted[:-1].reshape(TYPICAL.weights.shape), float(fitted[-1]))


def choose_threshold(trials: Trials, probabilities: Floats) -> float:
    """The lowest assurance at which answers are right enough, and enough strangers doubted."""
    strangers, weights = trials.strangers, trials.weights
    if min(strangers.sum(), (~strangers).sum()) < FEWEST_TO_TUNE:
        return TYPICAL_THRESHOLD
    assured = assurance(probabilities[:, :-1], trials.traits.photos)
    right, thin = probabilities[:, :-1].argmax(axis=1) == trials.truth, trials.of_thin_species
    for threshold in np.arange(160, 199) / 200:
        sure = weights * (assured >= threshold)
        precise = sure[right].sum() >= WANTED_PRECISION * sure[~strangers].sum()
        fair = sure[right & thin].sum() >= THIN_PRECISION * sure[thin].sum()
        doubting = sure[strangers].sum() <= (1 - WANTED_DOUBT) * weights[strangers].sum()
        if precise and fair and doubting:
            break
    return float(threshold)
