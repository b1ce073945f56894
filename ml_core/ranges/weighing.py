"""Equation 6.3: what the photo says, times what the place and date say."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ml_core.arrays import Bools, Floats, Ints
from ml_core.ranges.atlas import RangeAtlas
from ml_core.ranges.grid import week_of
from ml_core.ranges.levels import Levels, reports, weights

if TYPE_CHECKING:
    from ml_core.recogniser.answer import Whereabouts

RARE_SHARE = 1e-4
"""A species is rare where it makes up less than this share of the sightings."""
FEWEST_REPORTS = 500
STRAYS = 0.002
"""The share of sightings set aside, evenly, for birds that are out of range."""
WRONG_PLACE = 0.02
"""The chance that the place says nothing: a zoo, a wrong tag, a gap in the maps."""
STRONG_SUPPORT = 0.3


@dataclass(frozen=True)
class Weighing:
    """Every array is in the order of the codes given."""

    probabilities: Floats
    photo_probabilities: Floats
    rare: Bools
    range_known: Bools
    local_share: Floats
    """P(species | place, date); NaN where unknown."""
    inside: bool

    def ranking(self, top: int) -> Ints:
        """The likeliest species, best first, never without one that the photo strongly supports.

        Such a species takes the last places, but never the first.
        """
        order = np.argsort(-self.probabilities, kind="stable")
        kept = self.photo_probabilities[order] >= STRONG_SUPPORT
        kept[:1] = True
        return order[np.sort(np.argsort(~kept, kind="stable")[:top])]


def local_shares(levels: Levels, week: int | None) -> Floats:
    """P(species | place, date) from a cell's levels; over the whole year without a week."""
    weight = weights(levels).sum(axis=1) if week is None else weights(levels[:, week])
    return np.asarray((1 - STRAYS) * weight / weight.sum() + STRAYS / len(weight))


def _rare(levels: Levels, week: int | None) -> Bools:
    """Where hardly anything is reported in the week, only the whole year can tell."""
    reported = None if week is None else reports(levels[:, week])
    if reported is None or reported.sum() < FEWEST_REPORTS:
        reported = reports(levels).sum(axis=1)
    return np.asarray(reported < RARE_SHARE * reported.sum())


def weigh_by_place(
    atlas: RangeAtlas, codes: Sequence[str], photo_probabilities: Floats, whereabouts: Whereabouts
) -> Weighing:
    """Share out again, by how often each is seen there, what the photo gave to mapped species.

    A species with no range keeps what the photo gave it, and so does every species off the map.
    """
    photo = np.asarray(photo_probabilities, np.float64)
    numbers = np.array([atlas.index.get(code, -1) for code in codes], np.intp)
    known = numbers >= 0
    share = np.full(len(codes), np.nan)
    levels = atlas.at(whereabouts.latitude, whereabouts.longitude)
    if levels is None:
        return Weighing(photo, photo, np.zeros_like(known), known, share, inside=False)

    week = week_of(whereabouts.date) if whereabouts.date else None
    share[known] = local_shares(levels, week)[numbers[known]]
    rare = _rare(levels, week)[numbers]
    if atlas.partial:
        known &= ~(rare & np.array([code in atlas.partial for code in codes]))
        share[~known] = np.nan
    probabilities = photo.copy()
    if mapped := photo[known].sum():
        joint = photo[known] * share[known]
        weighed = mapped * joint / joint.sum()
        probabilities[known] = (1 - WRONG_PLACE) * weighed + WRONG_PLACE * photo[known]
    return Weighing(probabilities, photo, rare & known, known, share, inside=True)
