"""The Eastern, Western and Backyard birds, derived from an atlas."""

from collections import Counter

import numpy as np

from ml_core.arrays import Floats
from ml_core.ranges import RangeAtlas
from ml_core.ranges.levels import reports
from sightings.models import OfferedSet, Source
from species.models import SpeciesSet

NAMES = {"eastern": "Eastern", "western": "Western", "backyard": "Backyard"}
DIVIDE = -100
"""The meridian at which field guides part East from West."""
SOUTHERN_LIMIT = 24.5
REGULAR_SHARE = 2e-5
"""A bird belongs to a side where it makes up this share of all reports..."""
HOME_SHARE = 0.25
"""...or that has this much of its own."""
BACKYARD_SHARE = 5e-4
"""A backyard bird makes up this share of the backyard surveys' sightings..."""
COMMON_SHARE, FEWEST_IN_BACKYARDS = 3e-3, 25
"""...or this share of all reports, and is found in backyards too, if less in their season."""


def derive_sets(atlas: RangeAtlas) -> dict[str, list[str]]:
    """Species codes by slug. Backyard needs a source of that kind."""
    sides = _reports_by_side(atlas)
    of_side = sides / np.maximum(sides.sum(axis=0), 1)
    of_species = sides / np.maximum(sides.sum(axis=1, keepdims=True), 1)
    belongs = (of_side >= REGULAR_SHARE) | (of_species >= HOME_SHARE)
    codes = np.array(atlas.codes, str)

    in_backyards = Counter[str]()
    for source in atlas.provenance["sources"]:
        if source["kind"] == Source.Kind.BACKYARD:
            in_backyards.update(source["tally"])
    common = set(codes[(of_side >= COMMON_SHARE).any(axis=1)])
    backyard = [
        code
        for code, count in sorted(in_backyards.items())
        if count >= FEWEST_IN_BACKYARDS
        and (code in common or count >= BACKYARD_SHARE * in_backyards.total())
    ]
    western, eastern = (codes[side].tolist() for side in belongs.T)
    return {"eastern": eastern, "western": western, "backyard": backyard}


def offer_sets(sets: dict[str, list[str]]) -> None:
    """Each is made once, so one that a curator has deleted or moved does not come back."""
    for position, (slug, name) in enumerate(NAMES.items()):
        is_new = sets.get(slug) and not OfferedSet.objects.filter(slug=slug).exists()
        if is_new or SpeciesSet.objects.filter(slug=slug).exists():
            SpeciesSet.objects.offer(slug, name, sets.get(slug, []), position)
            OfferedSet.objects.get_or_create(slug=slug)


def _reports_by_side(atlas: RangeAtlas) -> Floats:
    """(species, west and east), north of the tropics."""
    sides = np.zeros((len(atlas.codes), 2))
    for rows, columns in atlas.grid.blocks():
        levels = atlas.window((rows, columns))[:, atlas.grid.latitudes[rows] >= SOUTHERN_LIMIT]
        found = np.flatnonzero(levels.any(axis=(1, 2, 3)))
        by_column = reports(levels[found]).sum(axis=(1, 3))
        east = atlas.grid.longitudes[columns] > DIVIDE
        sides[found] += by_column @ np.column_stack([~east, east])
    return sides
