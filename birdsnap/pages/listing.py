"""Which species a page or the API lists, and in what order."""

import datetime
from dataclasses import dataclass

from birdsnap.pages.branching import Branching
from birdsnap.pages.place import Place
from fieldmarks.models import SpeciesTree
from fieldmarks.queries import species_tree
from sightings.local import LocalBird, birds_at
from species.models import Species

ORDERS = {
    "life": "Tree of life",
    "visual": "Visual similarity",
    "frequency": "Frequency here and now",
    "name": "Name",
}
EVERY_SPECIES = "all"
HERE = "here"


@dataclass(frozen=True)
class Listing:
    codes: list[str]
    local: dict[str, LocalBird]
    """The species present at the place."""
    tree: Branching | None = None


def list_species(
    *,
    set_slug: str = EVERY_SPECIES,
    order: str | None = None,
    search: str = "",
    place: Place | None = None,
    date: datetime.date | None = None,
    only_local: bool = False,
) -> Listing:
    """With no order, the best matches of the search come first, or else the checklist's."""
    species = Species.objects.search(search)
    if set_slug not in (EVERY_SPECIES, HERE):
        species = species.filter(sets__slug=set_slug)
    if order == "name":
        names = species.values_list("common_name", "code")
        codes = [code for _, code in sorted(names, key=lambda named: named[0].casefold())]
    else:
        codes = list(species.values_list("code", flat=True))
    local = birds_at(place.latitude, place.longitude, date) if place else {}
    if only_local or set_slug == HERE:
        codes = [code for code in codes if code in local]

    if order == "frequency":
        codes.sort(key=lambda code: -local[code].frequency if code in local else 0)
    elif order in SpeciesTree.Kind.values and (tree := species_tree(str(order))):
        branching = Branching(tree, codes)
        return Listing(branching.codes, local, branching)
    return Listing(codes, local)
