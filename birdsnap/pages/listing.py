"""Which species a page or the API lists, and in what order."""

import datetime
from dataclasses import dataclass

from birdsnap.pages.branching import Node, lay_out
from birdsnap.pages.pictures import Bird, birds_of
from birdsnap.pages.place import Place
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
    birds: list[Bird]
    local: dict[str, LocalBird]
    """Those of the guide's species that are present at the place."""
    tree: list[Node]
    """Over ``birds``, when the order is a tree's."""


def list_birds(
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
    birds = birds_of(species)
    local = birds_at(place.latitude, place.longitude, date) if place else {}
    if only_local or set_slug == HERE:
        birds = [bird for bird in birds if bird.code in local]

    if order == "name":
        birds.sort(key=lambda bird: bird.common_name.casefold())
    elif order == "frequency":
        birds.sort(key=lambda bird: -local[bird.code].frequency if bird.code in local else 0)
    elif order and (tree := species_tree(order)):
        by_code = {bird.code: bird for bird in birds}
        codes, nodes = lay_out(tree, list(by_code))
        return Listing([by_code[code] for code in codes], local, nodes)
    return Listing(birds, local, [])
