import numpy as np
import pytest
from sklearn.svm import LinearSVC

from ml_core.classic.alignment import Pose
from ml_core.classic.birds import Bird, aligned_crops
from ml_core.classic.classifier import OneVsAll
from ml_core.classic.features import ColourHistograms, gradient_histograms, hog
from ml_core.classic.vocabulary import ClassicPoofs
from ml_core.colours import to_lab
from ml_core.geometry import PART_INDEX
from ml_core.imaging import Photo
from tests.drawn_birds import BLUE, RED, draw_bird, drawn_specimens

EYE, WING, TAIL = (PART_INDEX[part] for part in ("eye", "wing", "tail"))


def bird(seed=0, **look):
    pixels, parts = draw_bird(seed, **look)
    return Bird(Photo.from_pixels(pixels), parts)


@pytest.fixture(scope="module")
def crops():
    return aligned_crops([bird(wing=RED, streaks=True)], EYE, WING)[1]


def slow_votes(crop, size, directions):
    """Every pixel's gradient, shared among the cells by nearness."""
    crop = crop.astype(float)
    rows, columns = 64 // size, 128 // size
    votes = np.zeros((rows, columns, directions))
    for y in range(1, 63):
        for x in range(1, 127):
            dx, dy = crop[y, x + 1] - crop[y, x - 1], crop[y + 1, x] - crop[y - 1, x]
            channel = np.argmax(dx**2 + dy**2)
            turn = np.arctan2(dy[channel], dx[channel]) / (2 * np.pi)
            down = 1 - np.abs((y + 0.5) / size - 0.5 - np.arange(rows))
            across = 1 - np.abs((x + 0.5) / size - 0.5 - np.arange(columns))
            share = np.outer(down.clip(0), across.clip(0))
            votes[:, :, round(turn * directions) % directions] += share * np.hypot(dx, dy)[channel]
    return votes


def slow_hog(votes):
    unsigned = votes[..., :9] + votes[..., 9:]
    energy = np.pad((unsigned**2).sum(axis=2), 1, mode="edge")
    cells = []
    for row, column in np.ndindex(votes.shape[:2]):
        blocks = [
            energy[row + r : row + r + 2, column + c : column + c + 2] for r, c in np.ndindex(2, 2)
        ]
        scales = np.array([[1 / np.sqrt(block.sum() + 1e-4)] for block in blocks])
        signed, plain = (np.minimum(v[row, column] * scales, 0.2) for v in (votes, unsigned))
        cells.append([*signed.sum(0) / 2, *plain.sum(0) / 2, *signed.sum(1) * 0.2357])
    return np.ravel(cells)


def test_hog_matches_a_literal_version(crops):
    expected = np.concatenate([slow_hog(slow_votes(crops[0], size, 18)) for size in (8, 16)])
    assert np.allclose(hog(crops)[0], expected, atol=1e-4)


def test_gradient_histograms_match_a_literal_version(crops):
    votes = np.vstack([slow_votes(crops[0], size, 8).reshape(-1, 8) for size in (8, 16)])
    expected = np.sqrt(votes / (votes.sum(axis=1, keepdims=True) + 64))
    assert np.allclose(gradient_histograms(crops)[0], expected.ravel(), atol=1e-4)


def test_colour_histograms_count_each_cells_nearest_colours(crops):
    histograms = ColourHistograms().fit([bird(wing=RED)])
    lab = to_lab(crops[0] // 8 * 8 + 3.5)
    nearest = np.linalg.norm(lab[:, :, None] - histograms.palette_, axis=3).argmin(axis=2)
    expected = [
        np.bincount(nearest[y : y + size, x : x + size].ravel(), minlength=32) / size**2
        for size in (8, 16)
        for y in range(0, 64, size)
        for x in range(0, 128, size)
    ]
    assert np.allclose(histograms(crops)[0] ** 2, np.ravel(expected), atol=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_the_two_parts_land_64_pixels_apart_in_the_middle(seed):
    _, (crop,) = aligned_crops([bird(seed, crown=BLUE, wing=RED)], PART_INDEX["crown"], WING)
    assert crop.shape == (64, 128, 3)
    assert np.abs(crop[32, 32] - np.array(BLUE)).max() < 40
    assert np.abs(crop[32, 96] - np.array(RED)).max() < 40


def test_a_bird_and_its_mirror_image_give_the_same_crop():
    pixels, parts = draw_bird(0, wing=RED)
    mirrored = Bird(Photo.from_pixels(pixels[:, ::-1].copy()), parts * [-1, 1] + [200, 0])
    one, other = aligned_crops([bird(wing=RED), mirrored], EYE, WING)[1].astype(int)
    assert np.abs(one - other).mean() < 1


def test_a_hidden_or_coinciding_part_aligns_nothing():
    _, parts = draw_bird(0)
    parts[TAIL], parts[WING] = np.nan, parts[EYE]
    assert Pose(parts).align(EYE, TAIL) is None
    assert Pose(parts).align(EYE, WING) is None


def test_one_vs_all_is_scikit_learns():
    random = np.random.default_rng(0)
    labels = np.arange(60) % 3
    features = (random.normal(size=(60, 20)) + random.normal(size=(3, 20))[labels]).astype("f4")
    scaled = (features - features.mean(axis=0)) / features.std(axis=0) / 20**0.5
    expected = LinearSVC(tol=1e-8).fit(scaled, labels).decision_function(scaled)
    assert np.allclose(
        OneVsAll().fit(features, labels).decision_function(features), expected, atol=0.03
    )


def test_poofs_name_birds_that_they_have_not_seen():
    looks = [{"wing": RED}, {"crown": BLUE}, {"streaks": True}]
    training, test = (
        [one.surface.bird for look in looks for one in drawn_specimens(seeds, **look)]
        for seeds in (range(6), range(6, 9))
    )
    poofs = ClassicPoofs([hog, ColourHistograms().fit(training)], count=150, threads=2)
    labels = np.repeat(range(3), 6)
    classifier = OneVsAll().fit(poofs.fit_transform(training, labels), labels)
    scores = poofs.transform(test)
    assert scores.shape == (9, 150)
    assert (
        classifier.decision_function(scores).argmax(axis=1).tolist() == [0] * 3 + [1] * 3 + [2] * 3
    )
