"""The species part of a guide. Loading it changes only what no curator has changed here."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils.text import slugify

from species.membership import merge_species
from species.models import OtherName, RetiredCode, Species
from species.models.catalogue import RECORD_COLUMNS
from species.models.credit import web_link
from species.records import SpeciesRecord, read_records, write_records

_NAME_LISTS = {"former_names": OtherName.Kind.NAME, "other_codes": OtherName.Kind.CODE}
# A text and its credit change together or not at all.
_DESCRIPTION = tuple(column for column in RECORD_COLUMNS if column.startswith("description"))
_GROUPS = (_DESCRIPTION, *((column,) for column in RECORD_COLUMNS if column not in _DESCRIPTION))


def export_part(folder: Path) -> None:
    write_records(Species.objects.records(), folder)


@transaction.atomic
def load_part(folder: Path) -> None:
    retired = set(RetiredCode.objects.values_list("code", flat=True))
    known = {species.code: species for species in Species.objects.all()}
    records = [
        replace(record, description_link=web_link(record.description_link))
        for record in read_records(folder)
        if record.code in known or record.code not in retired
    ]
    for record in records:
        if record.code in known and known[record.code].as_shipped != asdict(record):
            _update(known[record.code], record)
    _create([record for record in records if record.code not in known])
    for record in records:
        for code in set(record.merged_codes) - retired:
            _merge(code, into=Species.objects.get(code=record.code))


def _create(records: list[SpeciesRecord]) -> None:
    """A species whose name another already has here is told apart by its code."""
    slugs = set(Species.objects.values_list("slug", flat=True))
    created, names = [], []
    for record in records:
        shipped = asdict(record)
        species = Species(as_shipped=shipped, **{key: shipped[key] for key in RECORD_COLUMNS})
        if slugify(species.common_name) in slugs:
            species.common_name += f" ({record.code})"
        species.slug = slugify(species.common_name) or record.code
        slugs.add(species.slug)
        created.append(species)
        for key, kind in _NAME_LISTS.items():
            names += [OtherName(species=species, kind=kind, name=name) for name in shipped[key]]
    Species.objects.bulk_create(created)
    OtherName.objects.bulk_create(names, ignore_conflicts=True)


def _update(species: Species, record: SpeciesRecord) -> None:
    before: dict[str, Any] = species.as_shipped or asdict(SpeciesRecord("", "", ""))
    shipped = asdict(record)
    namesakes = Species.objects.filter(common_name=record.common_name).exclude(pk=species.pk)
    for group in _GROUPS:
        edited = any(getattr(species, column) != before[column] for column in group)
        if not edited and not ("common_name" in group and namesakes.exists()):
            for column in group:
                setattr(species, column, shipped[column])
    for key, kind in _NAME_LISTS.items():
        species.other_names.filter(kind=kind, name__in={*before[key]} - {*shipped[key]}).delete()
        for name in {*shipped[key]} - {*before[key]}:
            species.other_names.get_or_create(kind=kind, name=name)
    species.as_shipped = shipped
    species.save()


def _merge(code: str, into: Species) -> None:
    if old := Species.objects.filter(code=code).exclude(pk=into.pk).first():
        merge_species(old, into)
    else:
        RetiredCode.objects.get_or_create(code=code, defaults={"merged_into": into})
