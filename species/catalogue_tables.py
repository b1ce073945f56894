"""Computes the tables that the package ships from the published taxonomy files."""

import csv
import gzip
import json
from collections import defaultdict
from pathlib import Path

from species.records import SpeciesRecord, write_records
from species.sensitive import sensitive_by_default
from species.taxonomy import CUB_CLASSES_FILE, TAXONOMY_FILE

type Row = dict[str, str]


def write_species(species_list: Path, folder: Path) -> int:
    rows = sorted(_rows(species_list), key=lambda row: int(row["taxonomic_order"]))
    records = [
        SpeciesRecord(
            code=row["species_code"],
            common_name=row["common_name"],
            scientific_name=row["scientific_name"],
            order=row["order"],
            family=row["family"],
            family_common=row["family_common"],
            subfamily=row["subfamily"],
            taxonomic_order=int(row["taxonomic_order"]),
            banding_code=row["banding_code"],
            sensitive=sensitive_by_default(row["species_code"], row["order"]),
            former_names=sorted(filter(None, row["former_names"].split("|"))),
            other_codes=sorted(filter(None, row["other_codes"].split("|"))),
        )
        for row in rows
    ]
    write_records(records, folder)
    return len(records)


def write_taxonomy(ebird_taxonomy: Path, folder: Path) -> int:
    rows = _rows(ebird_taxonomy)
    species = [row for row in rows if row["category"] == "species"]
    families = defaultdict(list)
    for row in species:
        families[row["order"], row["family"], row["family_common"]].append(
            [*_names(row), int(row["taxonomic_order"])]
        )
    codes = {row["scientific_name"]: row["species_code"] for row in species}
    table = {
        "families": [[*family, members] for family, members in families.items()],
        "forms": [[row["report_as"], *_names(row)] for row in rows if row["report_as"]],
        "slashes": [
            [row["common_name"], members]
            for row in rows
            if row["category"] == "slash" and (members := _members(row["scientific_name"], codes))
        ],
    }
    text = json.dumps(table, ensure_ascii=False, separators=(",", ":"))
    (folder / TAXONOMY_FILE).write_bytes(gzip.compress(text.encode(), mtime=0))
    return len(species)


def write_cub_classes(cub_classes: Path, folder: Path) -> int:
    lines = [
        f"{json.dumps(row['class_name'])}: "
        + json.dumps([row["species_code"], row["match"] == "loose"])
        for row in _rows(cub_classes)
        if row["species_code"]
    ]
    (folder / CUB_CLASSES_FILE).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    return len(lines)


def _members(slash: str, codes: dict[str, str]) -> list[str]:
    """The species in “Anas crecca/discors”; none unless every one is a whole species."""
    genus, members = "", []
    for name in slash.split("/"):
        if name[:1].isupper():
            genus, _, name = name.partition(" ")
        if f"{genus} {name}" not in codes:
            return []
        members.append(codes[f"{genus} {name}"])
    return members


def _names(row: Row) -> list[str]:
    return [row["species_code"], row["common_name"], row["scientific_name"]]


def _rows(table: Path) -> list[Row]:
    opener = gzip.open if table.suffix == ".gz" else open
    with opener(table, "rt", encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))
