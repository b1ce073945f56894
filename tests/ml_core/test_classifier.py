from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from ml_core.array_files import load_arrays, save_arrays
from ml_core.recogniser.calibration import (
    RIVALS,
    TYPICAL,
    Calibration,
    Traits,
    Trials,
    fit_calibration,
)
from ml_core.recogniser.classifier import Classifier, assurance, balanced_features, linear_scores
from ml_core.recogniser.descriptor import LENGTH, Compressor
from ml_core.recogniser.evidence import PoofSpace, fit_evidence
from ml_core.recogniser.fitting import Fitter
from ml_core.recogniser.numerics import unit_length
from ml_core.recogniser.similarity import class_means, nearest_species
from ml_core.recogniser.species_svms import fit_species_svms
from ml_core.recogniser.training_set import FOLDS, TrainingSet
from ml_core.release import CLASSIFIER, Manifest, Release, checksum

BYTES_AS_THEY_ARE = Compressor(np.empty(0), np.empty(0), np.ones(LENGTH, np.float32))


def clusters(counts, width, noise=1.0, seed=0):
    """Species 0 and 1 look alike, and so do 2 and 3."""
    centres = np.random.default_rng(0).normal(size=(2, len(counts), width))
    centres = centres[0, np.arange(len(counts)) // 2] + 0.5 * centres[1]
    labels = np.repeat(np.arange(len(counts)), counts)
    scatter = np.random.default_rng(seed + 1).normal(size=(len(labels), width))
    return (centres[labels] + noise * scatter).astype(np.float32), labels


@pytest.mark.parametrize("left_out", [[], [1, 3]])
@pytest.mark.parametrize("counts", [[3, 20, 30, 10, 25], [3, *[40] * 40]], ids=["few", "many"])
def test_species_svms_match_scikit_learn(counts, left_out):
    features, labels = clusters(counts, width=12)
    features = unit_length(features)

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
    distances = fit_evidence(features, labels, np.bincount(labels)).distances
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


def test_a_release_of_format_1_gives_the_probabilities_that_it_always_gave(tmp_path):
    random = np.random.default_rng(0)
    weights, means = random.normal(size=(3, LENGTH + 1)), random.normal(size=(3, LENGTH)) / 30
    centre, whitening = random.normal(size=LENGTH) / 100, np.diag(random.uniform(0.5, 1, LENGTH))
    prototypes = {"centre": centre, "whitening": whitening, "means": means}
    np.savez(
        tmp_path / CLASSIFIER,
        weights=weights,
        closeness_gains=[8.0, 9.0, 10.0],
        stranger_logit=0.5,
        confident_from=0.855,
        **{f"prototypes.{name}": array for name, array in prototypes.items()},
    )
    checksums = {CLASSIFIER: checksum(tmp_path / CLASSIFIER)}
    Manifest("old", [], {}, {}, {}, checksums, format=1).write(tmp_path)
    descriptor = random.normal(size=(1, LENGTH))

    classifier = Release(tmp_path).classifier()

    (features,) = balanced_features(descriptor)
    whitened = (features - centre) @ whitening
    cosines = means @ whitened / np.linalg.norm(whitened)
    odds = np.exp(weights @ [*features, 1] + cosines * [8, 9, 10])
    (probabilities,) = classifier.probabilities(classifier.logits(descriptor))
    assert probabilities == pytest.approx(odds / (odds.sum() + np.exp(0.5)), abs=1e-5)
    assert classifier.confident_from == pytest.approx(0.855)


def drawn_trials(true, count=6000):
    """Trials whose labels are drawn from the probabilities that ``true`` gives them."""
    random = np.random.default_rng(0)
    shape = (count, RIVALS)
    traits = Traits(random.integers(1, 30, shape), *random.uniform(0.5, 0.9, (2, *shape)))
    scores = random.normal(size=(*shape, 4)) * (0.5, 0.5, 0.8, 0.3)
    blank = np.zeros(shape, int)
    trials = Trials(np.arange(count), blank, scores, traits, blank[:, 0], np.ones(count))
    truth = (trials.probabilities(true).cumsum(axis=1) > random.random((count, 1))).argmax(axis=1)
    return replace(trials, truth=truth)


def test_calibration_finds_the_probabilities_that_made_the_labels():
    weights = np.zeros_like(TYPICAL.weights)
    weights[0, [0, 1, 6, 8]], weights[1, [2, 9]] = (4, 1, 0.3, 2), (1, -2)
    made_them = Calibration(weights, stranger_logit=-50)
    trials = drawn_trials(made_them)

    true = trials.probabilities(made_them)
    assert np.abs(trials.probabilities(fit_calibration(trials)) - true).sum(axis=1).mean() < 0.15
    assert np.abs(trials.probabilities(TYPICAL) - true).sum(axis=1).mean() > 0.4


def test_the_served_classifier_gives_the_probabilities_that_were_calibrated():
    features, labels = clusters([1, 3, 12] * 10, LENGTH)
    lesson = fit_evidence(balanced_features(features), labels, np.bincount(labels))
    calibration = Calibration(np.random.default_rng(0).normal(size=(2, 11)) / 4, 1.0)
    photos = clusters([1] * RIVALS, LENGTH, noise=3, seed=1)[0]

    served = calibration.classifier(lesson.evidence, lesson.traits, 0.9)

    numbers = np.arange(RIVALS)
    species = np.tile(numbers, (RIVALS, 1))
    scores = lesson.evidence.scores(balanced_features(photos))
    trials = Trials(numbers, species, scores, lesson.traits[species], numbers, np.ones(RIVALS))
    calibrated = trials.probabilities(calibration)[:, :-1]
    assert served.probabilities(served.logits(photos)) == pytest.approx(calibrated, abs=1e-4)


@pytest.mark.parametrize(
    ("probabilities", "photo_counts", "expected"),
    [
        ([0.9, 0.1], [30, 30], 0.9),
        ([0.9, 0.1], [2, 30], 0.9),
        ([0.9, 0.1], [30, 2], 0.9 / 1.1),
        ([0.0, 0.9], [30, 30], 0.9 / 1.1),
    ],
)
def test_doubt_counts_twice_from_a_thin_rival_or_an_unlearned_bird(
    probabilities, photo_counts, expected
):
    assert assurance(np.array(probabilities), np.array(photo_counts)) == pytest.approx(expected)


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
