import numpy as np
import pytest
from scipy import ndimage
from sklearn.svm import LinearSVC

from ml_core.poofs import Cells, Contrast, balanced_costs, fit_poofs, solve_duals

CELLS = Cells(grids=((4, 8), (2, 4)), part=(0.25, 0.5))


def two_classes(sizes, dimensions, seed=0):
    random = np.random.default_rng(seed)
    labels = np.repeat([0, 1], sizes)
    features = random.normal(size=(len(labels), dimensions)) + 3
    features[labels == 0] += random.normal(scale=0.4, size=dimensions)
    return features.astype(np.float32), labels


def scikit_learn_poof(features, labels, C):
    centre = features.mean(axis=0)
    centred = (features - centre).astype(float)
    svm = LinearSVC(
        C=C,
        class_weight="balanced",
        intercept_scaling=np.sqrt((centred**2).sum(axis=1).mean()),
        dual=False,
        tol=1e-10,
    ).fit(centred, labels == 0)
    return svm.coef_[0], svm.intercept_[0] - svm.coef_[0] @ centre


@pytest.mark.parametrize("sizes", [(30, 30), (1, 40), (7, 22), (1, 1)])
@pytest.mark.parametrize(("dimensions", "C"), [(5, 1.0), (300, 0.001), (300, 1.0)])
def test_a_poof_is_scikit_learns_balanced_svm(sizes, dimensions, C):
    features, labels = two_classes(sizes, dimensions)
    weights, biases = fit_poofs(features, labels, np.array([[0, 1]]), C)
    expected, bias = scikit_learn_poof(features, labels, C)
    assert np.linalg.norm(weights[0] - expected) < 0.01 * np.linalg.norm(expected)
    assert features @ weights[0] + biases[0] == pytest.approx(features @ expected + bias, abs=0.01)


def test_samples_without_a_sign_are_left_out():
    features, labels = two_classes((12, 12), 40)
    gram = (features @ features.T)[None]
    signs = np.where(labels == 0, 1.0, -1.0)[None]
    kept = np.arange(24) % 3 > 0
    with_gaps = solve_duals(gram, signs * kept, balanced_costs(signs * kept, 1))
    alone = solve_duals(
        gram[:, kept][:, :, kept], signs[:, kept], balanced_costs(signs[:, kept], 1)
    )
    assert not with_gaps[:, ~kept].any()
    assert with_gaps[:, kept] == pytest.approx(alone, abs=1e-4)


def test_a_class_without_photos_gives_a_silent_poof():
    features, labels = two_classes((5, 5), 8)
    weights, biases = fit_poofs(features, labels, np.array([[0, 7], [1, 0]]))
    assert not weights[0].any()
    assert biases[0] == 0
    assert (features @ weights[1] + biases[1])[labels == 1].mean() > 0


def slow_region(strengths, rows, columns):
    grid = strengths.reshape(rows, columns)
    kept = grid > np.median(grid)
    kept[rows // 2 - 1 : rows // 2 + 1, columns // 4 - 1 : columns // 4 + 1] = True
    components, _ = ndimage.label(kept)
    return (components == components[rows // 2, columns // 4]).ravel()


def test_regions_are_the_connected_cells_above_the_median():
    strengths = np.random.default_rng(1).random((50, CELLS.count))
    expected = [
        np.r_[slow_region(row[:32], 4, 8), slow_region(row[32:], 2, 4)] for row in strengths
    ]
    assert np.array_equal(CELLS.regions(strengths), expected)


def test_a_masked_poof_follows_the_thesis_step_by_step():
    features, labels = two_classes((15, 20), CELLS.count * 3, seed=2)
    masks = []
    for grid, shape in zip(np.split(features, [32 * 3], axis=1), CELLS.grids, strict=True):
        first, _ = scikit_learn_poof(grid, labels, 1)
        masks.append(slow_region(np.abs(first).reshape(-1, 3).max(axis=1), *shape))
    read = np.repeat(np.concatenate(masks), 3)
    expected, _ = scikit_learn_poof(features[:, read], labels, 1)

    weights, _ = fit_poofs(features, labels, np.array([[0, 1]]), cells=CELLS)
    assert not weights[0, ~read].any()
    assert weights[0, read] == pytest.approx(expected, abs=1e-3)


def test_dual_scores_match_the_linear_form_on_photos_left_out():
    features, labels = two_classes((10, 10), CELLS.count * 3)
    signs = np.where(labels == 0, 1.0, -1.0) * (np.arange(20) % 4 != np.arange(4)[:, None])
    contrast = Contrast(features, CELLS.count)
    (poofs,) = contrast.fit_around(signs, 1, [CELLS])
    weights, biases = contrast.linear(poofs)
    assert np.allclose(poofs.scores.T, features @ weights.T + biases, atol=1e-4)
