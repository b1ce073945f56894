"""A guide's species as they travel between sites: ``species.json``."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

SPECIES_FILE = "species.json"


@dataclass(frozen=True)
class SpeciesRecord:
    code: str
    common_name: str
    scientific_name: str
    order: str = ""
    family: str = ""
    family_common: str = ""
    subfamily: str = ""
    taxonomic_order: int = 0
    banding_code: str = ""
    sensitive: bool = False
    description: str = ""
    description_credit: str = ""
    description_licence: str = ""
    description_link: str = ""
    former_names: list[str] = field(default_factory=list)
    other_codes: list[str] = field(default_factory=list)
    merged_codes: list[str] = field(default_factory=list)


def read_records(folder: Path) -> list[SpeciesRecord]:
    return [SpeciesRecord(**row) for row in json.loads((folder / SPECIES_FILE).read_bytes())]


def write_records(records: Iterable[SpeciesRecord], folder: Path) -> None:
    """A species a line, without its empty fields, so that changes read well in a diff."""
    lines = (
        json.dumps({key: value for key, value in asdict(row).items() if value}, ensure_ascii=False)
        for row in records
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / SPECIES_FILE).write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")
