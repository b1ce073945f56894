"""Visual similarity between species (thesis 5.2.1), and the whitening that it rests on."""

import numpy as np

from ml_core.arrays import Floats, Ints


def class_means(features: Floats, labels: Ints) -> Floats:
    from scipy.sparse import csr_array

    shares = (1 / np.bincount(labels))[labels].astype(features.dtype)
    means: Floats = csr_array((shares, (labels, np.arange(len(labels))))) @ features
    return means


def within_class_whitening(features: Floats, labels: Ints, shrinkage: float) -> Floats:
    """A matrix after which photos of one species vary about equally in every direction.

    It is symmetric, so each value stays as near as it can to the part that it came from.
    """
    residuals = class_means(features, labels)[labels]
    residuals -= features
    scatter = residuals.T @ residuals / max(len(labels) - labels.max() - 1, 1)
    variances, axes = np.linalg.eigh(scatter)
    floor = shrinkage * max(variances.mean(), 1e-6)
    whitening: Floats = axes / np.sqrt(variances.clip(0) + floor) @ axes.T
    return whitening


def visual_distances(whitened_means: Floats) -> Floats:
    """L1 distances between species along the discriminant axes, scaled to average one.

    ``whitened_means`` should be of equal length: the mean of few photos is longer than the mean of
    many, and would otherwise seem unlike everything.
    """
    from scipy.spatial.distance import pdist, squareform

    centred = whitened_means - whitened_means.mean(axis=0)
    left, strengths, _ = np.linalg.svd(centred, full_matrices=False)
    distances = pdist(left * strengths, "cityblock")
    scaled: Floats = squareform((distances / distances.mean()).astype(np.float32))
    return scaled


def nearest_species(distances: Floats, count: int) -> Ints:
    """Each species' look-alikes, nearest first."""
    nearest = np.empty((len(distances), min(count, len(distances) - 1)), int)
    for species, row in enumerate(distances):
        order = np.argsort(row, kind="stable")
        nearest[species] = order[order != species][:count]
    return nearest
