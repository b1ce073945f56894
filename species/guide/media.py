"""Reference photos and recordings, which travel only when asked for: they are other people's."""

import json
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any

from django.core.files.base import ContentFile
from django.db.models.fields.files import FieldFile

from species.models import Recording, ReferencePhoto, Species
from species.models.credit import web_link
from species.photo_store import digest_of, store_photo

_CREDIT = ("licence", "link", "source")
_PHOTO_COLUMNS = (
    *("split", "original", "loose_label", "is_lead", "sex", "age", "plumage"),
    *("box", "parts", "parts_labelled", "photographer", *_CREDIT),
)
_RECORDING_COLUMNS = ("kind", "position", "recordist", *_CREDIT)


def export_part(folder: Path) -> None:
    photos = ReferencePhoto.objects.accepted().select_related("species").defer("descriptor")
    recordings = Recording.objects.select_related("species")
    tables = {
        "photos": [_row(one, one.image, _PHOTO_COLUMNS, folder) for one in photos.iterator()],
        "recordings": [_row(one, one.audio, _RECORDING_COLUMNS, folder) for one in recordings],
    }
    for name, rows in tables.items():
        (folder / f"{name}.json").write_text(json.dumps(rows))


def load_part(folder: Path) -> None:
    digests = set(ReferencePhoto.objects.values_list("digest", flat=True))
    led = set(ReferencePhoto.objects.filter(is_lead=True).values_list("species", flat=True))
    for file, fields in _rows(folder, "photos", _PHOTO_COLUMNS):
        if (digest := digest_of(content := file.read_bytes())) not in digests:
            photo = store_photo(content, **fields)
            photo.is_lead = photo.is_lead and photo.species_id not in led
            photo.clean_fields(exclude=["species"])
            photo.save()
            digests.add(digest)
            if photo.is_lead:
                led.add(photo.species_id)
    for file, fields in _rows(folder, "recordings", _RECORDING_COLUMNS):
        content = file.read_bytes()
        if all(_content(known.audio) != content for known in fields["species"].recordings.all()):
            recording = Recording(audio=ContentFile(content, name=file.name), **fields)
            recording.clean_fields()
            recording.save()


def _row(
    one: ReferencePhoto | Recording, stored: FieldFile, columns: tuple[str, ...], folder: Path
) -> dict[str, Any]:
    content = _content(stored)
    name = digest_of(content) + PurePath(str(stored.name)).suffix
    (folder / name).write_bytes(content)
    return {
        "species": one.species.code,
        "file": name,
        **{key: getattr(one, key) for key in columns},
    }


def _rows(
    folder: Path, table: str, columns: tuple[str, ...]
) -> Iterator[tuple[Path, dict[str, Any]]]:
    rows = json.loads((folder / f"{table}.json").read_bytes())
    species = Species.objects.by_code(row["species"] for row in rows)
    for row in rows:
        if row["species"] in species:
            fields = {column: row[column] for column in columns}
            fields |= {"species": species[row["species"]], "link": web_link(row["link"])}
            yield folder / PurePath(row["file"]).name, fields


def _content(stored: FieldFile) -> bytes:
    with stored.open() as file:
        content: bytes = file.read()
    return content
