"""What the wheel's script draws."""

import re
from itertools import groupby
from typing import Any

from django.db.models.fields.json import KT
from django.urls import reverse

from birdsnap.pages.listing import Listing
from birdsnap.pages.pictures import Bird, birds_by_code
from birdsnap.pages.rows import MOVEMENTS
from fieldmarks.models import Plate

COLUMNS = ("code", "name", "latin", "slug", "kind", "picture", "ranks", "colors", "note")
RIM_PARTS = ("crown", "wing", "breast")
FAMILIAR_BIRD = "norcar"
LANDMARKS = 70


def wheel_data(listing: Listing, order: str, query: str) -> dict[str, Any]:
    birds = list(birds_by_code(listing.codes).values())
    colours = _rim_colours()
    ranks: dict[tuple[str, str, str], int] = {}
    rows = []
    for bird in birds:
        local = listing.local.get(bird.code)
        rows.append(
            (
                bird.code,
                bird.common_name,
                bird.scientific_name,
                bird.slug,
                *bird.picture,
                ranks.setdefault((bird.order, bird.family, bird.subfamily), len(ranks)),
                colours.get(bird.code, []),
                MOVEMENTS.get(local.status, "") if local else "",
            )
        )
    return {
        "columns": COLUMNS,
        "rows": rows,
        "ranks": list(ranks),
        "tree": listing.tree.nodes() if listing.tree else [],
        "landmarks": _families(birds) if order == "life" else _samples(birds),
        "first": FAMILIAR_BIRD if listing.tree else None,
        "api": reverse("species-list"),
        "link": reverse("species", args=["SLUG"]) + query,
    }


def _rim_colours() -> dict[str, list[str]]:
    leading = Plate.objects.exclude(kind=Plate.Kind.OUTLINE).distinct("species_id")
    rows = leading.values_list("species__code", *(KT(f"colours__{part}") for part in RIM_PARTS))
    return {code: [colour for colour in colours if colour] for code, *colours in rows}


def _families(birds: list[Bird]) -> list[tuple[float, str]]:
    """The middle and the short name of each family, the largest first."""
    runs = []
    for name, run in groupby(enumerate(birds), lambda item: item[1].family_common):
        places = [place for place, _ in run]
        short = re.split(r",| and ", re.sub(r"^New World (and \w+ )?", "", name))[0]
        runs.append((len(places), (places[0] + places[-1]) / 2, short))
    runs.sort(reverse=True)
    return [(middle, name) for size, middle, name in runs if size > len(birds) / 200]


def _samples(birds: list[Bird]) -> list[tuple[float, str]]:
    step = max(1, len(birds) // LANDMARKS)
    return [(place, birds[place].common_name) for place in range(0, len(birds), step)]
