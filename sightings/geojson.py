"""An expert's range, from GeoJSON (RFC 7946) to a kind of range for each cell."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError

from ml_core.arrays import Floats, Ints
from ml_core.ranges import NORTH_AMERICA
from ml_core.ranges.mapping import rasterise
from ml_core.ranges.seasons import Occurrence

# The numbers are BirdLife's codes; the longer words are those of eBird Status and Trends.
_WORDS = {
    Occurrence.RESIDENT: "1 resident yearround allyear",
    Occurrence.BREEDING: "2 breeding summer",
    Occurrence.WINTER: "3 nonbreeding winter wintering",
    Occurrence.MIGRATION: "4 passage migration prebreedingmigration postbreedingmigration",
}
SEASONS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
UNCERTAIN = "5"


def read_range(content: bytes) -> Ints:
    """A feature's ``season`` or ``seasonal`` property gives its kind; without one, year-round."""
    shapes: dict[Occurrence, list[list[Floats]]] = defaultdict(list)
    try:
        for season, polygon in _polygons(json.loads(content), "resident"):
            if season == UNCERTAIN:
                continue
            if season not in SEASONS:
                raise ValidationError(
                    f"“{season[:40]}” is not a season. Use breeding, winter, migration or resident."
                )
            shapes[SEASONS[season]].append([_ring(ring) for ring in polygon])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValidationError("That is not a GeoJSON file of polygons.") from error
    if not shapes:
        raise ValidationError("The file has no polygons.")

    covers = {kind: rasterise(NORTH_AMERICA, shapes[kind]) for kind in _WORDS}
    covers[Occurrence.RESIDENT] |= covers[Occurrence.BREEDING] & covers[Occurrence.WINTER]
    kinds = np.select(list(covers.values()), list(covers)).astype(np.uint8)
    if not kinds.any():
        raise ValidationError("None of that range is in North America. Longitude must come first.")
    return kinds


def _polygons(item: dict[str, Any], season: str) -> Iterator[tuple[str, list[Any]]]:
    for name, value in (item.get("properties") or {}).items():
        if name.lower() in ("season", "seasonal") and value is not None:
            season = re.sub(r"\.0$|[\W_]", "", str(value).lower())
    if item["type"] == "Polygon":
        yield season, item["coordinates"]
    elif item["type"] == "MultiPolygon":
        yield from ((season, polygon) for polygon in item["coordinates"])
    for member in item.get("features") or item.get("geometries") or [item.get("geometry")]:
        if member is not None:
            yield from _polygons(member, season)


def _ring(positions: list[list[float]]) -> Floats:
    ring = np.array([position[:2] for position in positions], float).reshape(len(positions), 2)
    if len(ring) < 3:
        raise ValueError("a ring needs three corners")
    if not (np.abs(ring) <= (180.001, 90.001)).all():
        raise ValidationError("Positions must be longitude then latitude, in degrees (WGS 84).")
    return ring
