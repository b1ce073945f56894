"""Choosing the two photos that show a mark best: equation 5.4 of the thesis."""

import numpy as np

from ml_core.arrays import Bools, Floats
from ml_core.classic.alignment import Points
from ml_core.marks.plumages import colour_gap


def choose_examples(
    scores: Floats, other_colours: Floats, poses: Points, firsts: Bools, seconds: Bools
) -> tuple[int, int]:
    """The two birds, one of ``firsts`` and one of ``seconds``, that minimise F + G + H.

    F: both show the mark a little more than is usual. G: they are alike in their other parts,
    here by colour. H: they are in the same pose.
    """
    one, other = np.flatnonzero(firsts), np.flatnonzero(seconds)
    exemplary = np.outer(
        1 + np.abs(scores[one] - np.percentile(scores[one], 75)),
        1 + np.abs(scores[other] - np.percentile(scores[other], 25)),
    )
    unlike = colour_gap(other_colours[one, None], other_colours[other])
    terms = exemplary, unlike, pose_errors(poses[one], poses[other])
    total = np.sum([term / (term.std() + 1e-9) for term in terms], axis=0)
    row, column = np.unravel_index(total.argmin(), total.shape)
    return int(one[row]), int(other[column])


def pose_errors(firsts: Points, seconds: Points) -> Floats:
    """What the best similarity transform leaves unexplained, from 0 to 1, for every two poses.

    A part that either hides counts as an error, or two head shots would always match best.
    """
    shared = ~np.isnan(firsts[:, None] + seconds)
    count = np.maximum(shared.sum(axis=2, keepdims=True), 1)
    one, other = (np.where(shared, points, 0) for points in (firsts[:, None], seconds[None]))
    one, other = (
        (points - points.sum(2, keepdims=True) / count) * shared for points in (one, other)
    )
    sizes = (np.abs(one) ** 2).sum(axis=2) * (np.abs(other) ** 2).sum(axis=2)
    explained = np.abs((one.conj() * other).sum(axis=2)) ** 2 / (sizes + 1e-9)
    errors: Floats = 1 - explained * shared.mean(axis=2)
    return errors
