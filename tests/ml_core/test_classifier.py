from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from ml_core.array_files import load_arrays, save_arrays
from ml_core.recogniser import calibration
from ml_core.recogniser.classifier import Classifier, linear_scores
from ml_core.recogniser.descriptor import LENGTH, Compressor
from ml_core.recogniser.evidence import PoofSpace, fit_prototypes
from ml_core.recogniser.fitting import Fitter
from ml_core.recogniser.similarity import class_means, nearest_species, visual_distances
from ml_core.recogniser.species_svms import fit_species_svms
from ml_core.recogniser.training_set import FOLDS, TrainingSet

BYTES_AS_THEY_ARE = Compressor(np.empty(0), np.empty(0), np.ones(LENGTH, np.float32))


def clusters(counts, width, noise=1.0, seed=0):
    """Species 0 and 1 look alike, and so do 2 and 3."""
    centres = np.random.default_rng(0).normal(size=(2, len(counts), width))
    centres = centres[0, np.arange(len(counts)) // 2] + 0.5 * centres[1]
    labels = np.repeat(np.arange(len(counts)), counts)
    scatter = np.random.default_rng(seed + 1).normal(size=(len(labels), width))
    return (centres[labels] + noise * scatter).astype(np.float32), labels


@pytest.mark.parametrize("left_out", [[], [1, 3]])
def test_species_svms_match_scikit_learn(left_out):
    features, labels = clusters([3, 20, 30, 10, 25], width=12)

    ignored = np.tile(np.array(left_out, int), (1, 1))
    (ours,) = fit_species_svms(features, labels, ignored, C=0.1, tolerance=1e-4)

    kept = ~np.isin(labels, left_out)
    balance = {True: (kept.sum() - 3) / 3, False: 1}
    theirs = LinearSVC(C=0.1, fit_intercept=False, class_weight=balance, tol=1e-8, dual=False)
    assert ours == pytest.approx(theirs.fit(features[kept], labels[kept] == 0).coef_[0], abs=1e-3)


def test_class_means_match_a_loop():
    features, labels = clusters([1, 4, 2], width=5)
    order = np.random.default_rng(0).permutation(len(labels))

    expected = [features[labels == label].mean(axis=0) for label in range(3)]
    assert class_means(features[order], labels[order]) == pytest.approx(np.array(expected), 1e-4)


def test_look_alikes_are_nearest_and_only_one_vs_most_lets_them_score():
    features, labels = clusters([12] * 8, LENGTH)
    distances = visual_distances(fit_prototypes(features, labels).means)
    space = PoofSpace().fit(features, labels, distances)

    assert nearest_species(distances, 1)[:, 0].tolist() == [1, 0, 3, 2, 5, 4, 7, 6]
    look_alikes = features[labels == 1]
    assert (linear_scores(look_alikes, space.svms(0))[:, 0] < 0).all()
    assert (linear_scores(look_alikes, space.svms(1))[:, 0] > 0).all()


@pytest.fixture(scope="module")
def fit():
    features, labels = clusters([2, 20, 20, 1, 20, 20], LENGTH)
    codes = np.array(list("abcdef"))
    photos = TrainingSet.of(codes[labels], (features * 20).astype(np.int8))
    return Fitter(photos, BYTES_AS_THEY_ARE, codes.tolist()).fit()


def test_a_species_with_one_or_two_photos_is_named_beside_its_well_covered_look_alike(fit):
    features, labels = clusters([10] * 6, LENGTH, seed=1)

    assert fit.classifier.logits(features).argmax(axis=1).tolist() == labels.tolist()
    assert fit.photo_counts.tolist() == [2, 20, 20, 1, 20, 20]
    assert np.flatnonzero(fit.named_as == "").tolist() == [42]


def test_a_classifier_survives_its_file(fit, tmp_path):
    save_arrays(tmp_path / "classifier.npz", fit.classifier)
    loaded = load_arrays(tmp_path / "classifier.npz", Classifier)

    features = clusters([2] * 6, LENGTH, seed=2)[0]
    assert loaded.logits(features) == pytest.approx(fit.classifier.logits(features), abs=0.02)
    assert loaded.confident_from == pytest.approx(fit.classifier.confident_from)


def test_calibration_finds_the_probabilities_that_made_the_labels():
    random = np.random.default_rng(0)
    shape = (6000, calibration.RIVALS)
    trials = calibration.Trials(
        photos=np.arange(shape[0]),
        species=np.zeros(shape, int),
        scores=random.normal(size=(*shape, 3)) * (0.5, 0.5, 0.2),
        photo_counts=random.integers(1, 30, shape),
        truth=np.zeros(shape[0], int),
        weights=np.ones(shape[0]),
    )
    true = trials.probabilities(np.array([4, 1, 3, 0, 0, 0, 2, 0, -50]), popularity=0)
    truth = (true.cumsum(axis=1) > random.random((shape[0], 1))).argmax(axis=1)
    trials = replace(trials, truth=truth)

    fitted = trials.probabilities(calibration.fit_calibration(trials), popularity=0)
    untrained = trials.probabilities(calibration.TYPICAL, popularity=0)
    assert np.abs(fitted - true).sum(axis=1).mean() < 0.12
    assert np.abs(untrained - true).sum(axis=1).mean() > 0.4


def test_folds_keep_a_photographer_an_exposure_and_a_small_source_together():
    photos = TrainingSet.of(np.repeat(["a", "b", "c"], 20), np.zeros((60, 1), np.int8))
    photos = replace(
        photos,
        photographers=np.r_[np.arange(20) // 2 + 1, np.zeros(40, int)],
        exposures=np.r_[np.arange(20), 20 + np.arange(20) // 2, 40 + np.arange(20)],
        sources=np.repeat(["large", "small"], [56, 4]),
    )

    folds = photos.folds()
    assert (folds[:40:2] == folds[1:40:2]).all()
    assert len(set(folds[56:])) == 1
    assert all(len(set(species)) == FOLDS for species in folds.reshape(3, 20))
