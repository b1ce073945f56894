"""The eBird taxonomy of all the world's birds, and which species each of CUB's classes is."""

import gzip
import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from species.spelling import name_key

TABLES = Path(__file__).parent / "tables"
TAXONOMY_FILE = "taxonomy.json.gz"
CUB_CLASSES_FILE = "cub_classes.json"


class Taxon(NamedTuple):
    code: str
    common_name: str
    scientific_name: str
    order: str
    family: str
    family_common: str
    taxonomic_order: int


class Slash(NamedTuple):
    """Species that eBird lets birders report together, such as “Downy/Hairy Woodpecker”."""

    name: str
    codes: tuple[str, ...]


class CubClass(NamedTuple):
    code: str
    loose: bool


@dataclass(frozen=True)
class Taxonomy:
    species: dict[str, Taxon]
    forms: list[tuple[str, str, str, str]]
    """Subspecies and other forms: their species' code, then their own code and two names."""
    slashes: list[Slash]

    def find(self, name: str) -> Taxon | None:
        """The species with this name or eBird code, or the one that such a form belongs to."""
        return self.species.get(self._codes.get(name_key(name), ""))

    @cached_property
    def _codes(self) -> dict[str, str]:
        codes = {name_key(name): code for code, *names in self.forms for name in names}
        for taxon in self.species.values():
            for name in (taxon.code, taxon.common_name, taxon.scientific_name):
                codes[name_key(name)] = taxon.code
        return codes


@cache
def taxonomy() -> Taxonomy:
    table = json.loads(gzip.decompress((TABLES / TAXONOMY_FILE).read_bytes()))
    return Taxonomy(
        species={
            code: Taxon(code, common, scientific, order, family, family_common, position)
            for order, family, family_common, members in table["families"]
            for code, common, scientific, position in members
        },
        forms=[tuple(form) for form in table["forms"]],
        slashes=[Slash(name, tuple(codes)) for name, codes in table["slashes"]],
    )


@cache
def cub_classes() -> dict[str, CubClass]:
    """By the key of a class name such as “017.Cardinal”. A loose class mixes close relatives."""
    table = json.loads((TABLES / CUB_CLASSES_FILE).read_bytes())
    return {name_key(name): CubClass(code, loose) for name, (code, loose) in table.items()}
