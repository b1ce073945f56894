"""Reads a list of species, as someone has typed or pasted it."""

import re
from dataclasses import dataclass

from species.names import site_names
from species.taxonomy import Taxon, taxonomy

_MAY_HEAD = re.compile(r"species|name|code", re.IGNORECASE)
_HEADING = re.compile(r"\W*(species|(\w+[ _])?(name|code))\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Checklist:
    taxa: list[Taxon]
    unknown: list[str]


def read_checklist(text: str) -> Checklist:
    """A line a species. In a table's row, the first cell that names a species counts.

    Today's eBird names come before the guide's former ones: “Tyto alba” is the Western Barn Owl.
    """
    world, here = taxonomy(), site_names()
    taxa: dict[str, Taxon] = {}
    unknown: list[str] = []
    for line in text.splitlines():
        cells = [line, *re.split(r"[,;\t]", line)]
        found = [world.find(cell) for cell in cells]
        found += [world.species.get(here.resolve(cell) or "") for cell in cells if not any(found)]
        if taxon := next(filter(None, found), None):
            taxa[taxon.code] = taxon
        elif not taxa and any(map(_HEADING.fullmatch, cells)):
            unknown.clear()  # Whatever came above it was a title.
        elif re.search(r"\w", line) and (taxa or unknown or not _MAY_HEAD.search(line)):
            unknown.append(line.strip())
    return Checklist(list(taxa.values()), unknown)
