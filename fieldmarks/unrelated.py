"""Species that look alike though they parted long ago (thesis table 5.1)."""

from collections.abc import Mapping, Sequence

import numpy as np

from fieldmarks.models import LookAlike, SpeciesTree, UnrelatedPair
from ml_core.arrays import Floats
from ml_core.trees import Tree

MOST_PAIRS = 20
FEWEST_PHOTOS = 5
"""With fewer, a likeness to an unrelated species is too often an accident of one photo."""


def rank_unrelated(
    look_alikes: Sequence[LookAlike], life: SpeciesTree, photo_counts: Mapping[str, int]
) -> list[UnrelatedPair]:
    """By the sum of a pair's ranks in likeness and in the age of its split; no species twice.

    Only each other's look-alikes count, or the oldest split would win every place.
    """
    sure = {code for code, count in photo_counts.items() if count >= FEWEST_PHOTOS}
    sure -= set(life.guessed)
    by_codes = {(one.species.code, one.other.code): one for one in look_alikes}
    pairs = [
        pair
        for (code, other), pair in by_codes.items()
        if code < other and (other, code) in by_codes and {code, other} <= sure
        if pair.species.family != pair.other.family
    ]
    paths = Tree(**life.nodes).distances(
        [pair.species.code for pair in pairs], [pair.other.code for pair in pairs]
    )
    # Rounded, so that all the pairs that parted at one fork tie.
    ages = np.round([row[index] / 2 for index, row in enumerate(paths)], 1)
    ranks = _ranks(np.array([pair.distance for pair in pairs])) + _ranks(-ages)

    ranked: list[UnrelatedPair] = []
    listed: set[int] = set()
    for index in np.argsort(ranks, kind="stable"):
        one, other = pairs[index].species, pairs[index].other
        if listed.isdisjoint((one.pk, other.pk)) and len(ranked) < MOST_PAIRS:
            listed.update((one.pk, other.pk))
            ranked.append(
                UnrelatedPair(len(ranked) + 1, first=one, second=other, million_years=ages[index])
            )
    return ranked


def _ranks(values: Floats) -> Floats:
    """Ties share the middle of their places."""
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2
