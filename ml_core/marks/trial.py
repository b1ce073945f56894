"""Trying a pair's marks on photos that had no part in finding them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ml_core.arrays import Bools
from ml_core.geometry import PART_INDEX
from ml_core.marks.candidates import learn_candidates
from ml_core.marks.ellipses import Region
from ml_core.marks.placement import evidence_map, fit_ellipse
from ml_core.marks.plumages import (
    Flock,
    Specimen,
    colour_gap,
    likest_plumages,
    part_colours,
    typical_colours,
)
from ml_core.marks.surfaces import Surfaces
from ml_core.marks.validation import EVERY_PHOTO, Folds, accuracy, boundary, outcomes

type Pair = tuple[Sequence[Specimen], Sequence[Specimen]]


class Trial(NamedTuple):
    """Shares are means over the two species, of the photos that show the mark; NaN if none do."""

    right: float
    """On the test photos of the plumages that the mark describes."""
    right_in_any_plumage: float


def try_marks(marks: Sequence[tuple[str, Region]], training: Pair, test: Pair) -> list[Trial]:
    """Learn again the POOF behind each kind and region, and score the test photos with it."""
    flocks = likest_plumages(*training)
    folds = Folds(*(len(flock.specimens) for flock in flocks))
    learned = Surfaces([one.surface for flock in flocks for one in flock.specimens])
    aligning = [(PART_INDEX[region.first], PART_INDEX[region.second]) for _, region in marks]
    candidates = learn_candidates(learned, folds, set(aligning))

    unseen = Surfaces([one.surface for specimens in test for one in specimens])
    is_first = np.repeat([True, False], [len(specimens) for specimens in test])
    meant = np.concatenate(
        [_in_plumage(*side) for side in zip(flocks, training, test, strict=True)]
    )
    trials = []
    for (kind, region), parts in zip(marks, aligning, strict=True):
        candidate = min(
            (one for one in candidates if (one.kind, one.parts) == (kind, parts)),
            key=lambda one: abs(
                fit_ellipse(evidence_map(one.evidence)).centre - region.ellipse.centre
            ),
            default=None,
        )
        if candidate is None:
            trials.append(Trial(np.nan, np.nan))
            continue
        visible = folds.visible[EVERY_PHOTO]
        threshold = boundary(candidate.scores[EVERY_PHOTO], folds.is_first, visible)
        right = outcomes(candidate.score(unseen), threshold, is_first)
        trials.append(
            Trial(
                right=float(accuracy(np.where(meant, right, np.nan), is_first)),
                right_in_any_plumage=float(accuracy(right, is_first)),
            )
        )
    return trials


def _in_plumage(flock: Flock, training: Sequence[Specimen], test: Sequence[Specimen]) -> Bools:
    """Which test birds are nearer in colour to the flock than to the rest of their species."""
    members = {one.key for one in flock.specimens}
    others = [one.surface for one in training if one.key not in members]
    if not others:
        return np.ones(len(test), bool)
    colours = part_colours(Surfaces([one.surface for one in test]))
    rest = typical_colours(part_colours(Surfaces(others)))
    return colour_gap(colours, typical_colours(flock.colours)) <= colour_gap(colours, rest)
