"""Fitting a classifier to a training set: validation rounds, calibration, then every photo."""

from dataclasses import dataclass

import numpy as np

from ml_core.arrays import Bools, Floats, Ints, joined
from ml_core.progress import Progress, silent
from ml_core.recogniser.calibration import (
    RIVALS,
    TYPICAL,
    TYPICAL_THRESHOLD,
    Trials,
    choose_threshold,
    fit_calibration,
)
from ml_core.recogniser.classifier import Classifier, balanced_features
from ml_core.recogniser.descriptor import Compressor
from ml_core.recogniser.evidence import fit_evidence
from ml_core.recogniser.training_set import FOLDS, Texts, TrainingSet

OWN_SOURCE_WEIGHT = 0.25
"""A photo from a source that also taught its species is an easier test than a user's will be."""
CHUNK = 250


@dataclass(frozen=True)
class Fit:
    codes: Texts
    """In the order of the classifier's rows."""
    photo_counts: Ints
    classifier: Classifier
    distances: Floats
    named_as: Texts
    """What each photo was called when held out; empty where that left its species no photo."""


class Fitter:
    def __init__(self, photos: TrainingSet, compressor: Compressor, codes: list[str]) -> None:
        """``codes`` orders the species, each of which has a photo."""
        self._photos, self._codes = photos, np.array(codes)
        self._compressor = compressor
        numbers = {code: number for number, code in enumerate(codes)}
        self._labels = np.array([numbers[code] for code in photos.codes])

    def fit(self, progress: Progress = silent) -> Fit:
        folds = self._photos.folds()
        # The thinnest species have no photo to spare, so one more round makes others like them.
        thinned = self._photos.thinned(left_out=1 / 7, cut=1 / 4, seed=0)
        rounds = [*(folds != fold for fold in range(FOLDS)), thinned]
        results = []
        for done, kept in enumerate(rounds):
            progress("Learning species", done, len(rounds) + 1)
            if not kept.all() and len(np.unique(self._labels[kept])) > 1:
                results.append((done < FOLDS, self._trials(kept)))
        every = np.ones(len(self._labels), bool)
        counts = self._photo_counts(every)
        lesson = fit_evidence(self._features(every), self._labels, counts)
        progress("Learning species", len(rounds) + 1, len(rounds) + 1)

        calibration, threshold = TYPICAL, TYPICAL_THRESHOLD
        if results:
            trials = joined([trials for _, trials in results])
            calibration = fit_calibration(trials)
            threshold = choose_threshold(trials, trials.probabilities(calibration))
        named_as = np.zeros(len(self._labels), self._codes.dtype)
        for trials in (trials for is_fold, trials in results if is_fold):
            best = trials.probabilities(calibration)[:, :-1].argmax(axis=1)
            names = self._codes[trials.species[np.arange(len(best)), best]]
            named_as[trials.photos] = np.where(trials.strangers, "", names)
        classifier = calibration.classifier(lesson.evidence, lesson.traits, threshold)
        return Fit(self._codes, counts, classifier, lesson.distances, named_as)

    def _trials(self, kept: Bools) -> Trials:
        learned, labels = np.unique(self._labels[kept], return_inverse=True)
        lesson = fit_evidence(self._features(kept), labels, self._photo_counts(kept)[learned])
        held_out = np.flatnonzero(~kept)
        rivals = min(RIVALS, len(learned))
        candidates = np.full((len(held_out), RIVALS), -1)
        scores = np.zeros((len(held_out), RIVALS, 4), np.float32)
        for start in range(0, len(held_out), CHUNK):
            chunk = slice(start, start + CHUNK)
            every = lesson.evidence.scores(self._features(held_out[chunk]))
            strength = every @ TYPICAL.weights[0, :4].astype(np.float32)
            strength[learned == self._labels[held_out[chunk], None]] = np.inf
            strongest = np.argpartition(-strength, rivals - 1, axis=1)[:, :rivals]
            candidates[chunk, :rivals] = strongest
            scores[chunk, :rivals] = np.take_along_axis(every, strongest[..., None], axis=1)
        species = np.where(candidates < 0, -1, learned[candidates])
        is_right = species == self._labels[held_out, None]
        truth = np.where(is_right.any(axis=1), is_right.argmax(axis=1), RIVALS)
        traits = lesson.traits[candidates]
        return Trials(held_out, species, scores, traits, truth, self._weights(kept))

    def _features(self, rows: Ints | Bools) -> Floats:
        """Made when needed, since they take four times the memory of the descriptors."""
        return balanced_features(self._compressor.expand(self._photos.vectors[rows]))

    def _weights(self, kept: Bools) -> Floats:
        """Such that no species dominates, and photos from untaught sources count most."""
        sources = np.unique(self._photos.sources, return_inverse=True)[1]
        taught = self._labels * (sources.max() + 1) + sources
        weights = np.where(np.isin(taught[~kept], taught[kept]), OWN_SOURCE_WEIGHT, 1)
        labels = self._labels[~kept]
        evened: Floats = weights / np.sqrt(np.bincount(labels, weights)[labels].clip(1))
        return evened

    def _photo_counts(self, kept: Bools) -> Ints:
        distinct = np.unique(np.column_stack([self._labels, self._photos.exposures])[kept], axis=0)
        return np.bincount(distinct[:, 0], minlength=len(self._codes))
