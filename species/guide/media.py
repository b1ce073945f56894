"""Reference photos and recordings, which travel only when asked for: they are other people's."""

import json
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

from django.core.files.base import ContentFile
from django.db.models.fields.files import FieldFile

from ml_core.cores import usable_cores
from ml_core.imaging import UnreadablePhoto
from species.models import Recording, ReferencePhoto, Species
from species.models.credit import web_link
from species.photo_store import digest_of, store_photo

_BATCH = 500
_MOST_THREADS = 4  # Each holds a whole photo, decoded.
_CREDIT = ("licence", "link", "source")
_PHOTO_COLUMNS = (
    *("split", "original", "loose_label", "is_lead", "sex", "age", "plumage"),
    *("box", "parts", "parts_labelled", "photographer", *_CREDIT),
)
_RECORDING_COLUMNS = ("kind", "position", "recordist", *_CREDIT)


def export_part(folder: Path) -> None:
    recordings = Recording.objects.select_related("species")
    tables = {
        "photos": list(_export_photos(folder)),
        "recordings": [_export_recording(one, folder) for one in recordings],
    }
    for name, rows in tables.items():
        (folder / f"{name}.json").write_text(json.dumps(rows))


def load_part(folder: Path) -> None:
    for batch in _batches(_new_photos(folder)):
        ReferencePhoto.objects.bulk_create(batch)
    for file, fields in _rows(folder, "recordings", _RECORDING_COLUMNS):
        content = file.read_bytes()
        if all(_content(known.audio) != content for known in fields["species"].recordings.all()):
            recording = Recording(audio=ContentFile(content, name=file.name), **fields)
            recording.clean_fields()
            recording.save()


def _new_photos(folder: Path) -> Iterator[ReferencePhoto]:
    """Stores their files, and gives their rows unsaved."""
    digests = set(ReferencePhoto.objects.values_list("digest", flat=True))
    led = set(ReferencePhoto.objects.filter(is_lead=True).values_list("species", flat=True))
    for file, fields in _rows(folder, "photos", _PHOTO_COLUMNS):
        if not re.fullmatch(r"[0-9a-f]{64}", digest := file.stem):
            raise ValueError(f"{file.name} is not named by a digest")
        if digest not in digests:
            photo = store_photo(file.read_bytes(), digest, **fields)
            photo.is_lead = photo.is_lead and photo.species_id not in led
            photo.clean_fields(exclude=["species"])
            digests.add(digest)
            if photo.is_lead:
                led.add(photo.species_id)
            yield photo


def _batches(photos: Iterator[ReferencePhoto]) -> Iterator[list[ReferencePhoto]]:
    while batch := list(islice(photos, _BATCH)):
        yield batch


def _export_photos(folder: Path) -> Iterator[dict[str, Any]]:
    photos = ReferencePhoto.objects.accepted().select_related("species")
    photos = photos.defer("descriptor", "species__as_shipped", "species__description")
    with ThreadPoolExecutor(min(usable_cores(), _MOST_THREADS)) as threads:
        for batch in _batches(photos.iterator()):
            yield from threads.map(partial(_export_photo, folder=folder), batch)


def _export_photo(photo: ReferencePhoto, folder: Path) -> dict[str, Any]:
    """Without the camera's metadata, and at full size, so that its box and parts still fit."""
    name = f"{photo.digest}.jpg"
    try:
        content = photo.open_photo().to_jpeg(max(photo.width, photo.height), quality=95)
    except UnreadablePhoto as error:
        raise UnreadablePhoto(f"{photo} cannot be exported. {error}") from None
    (folder / name).write_bytes(content)
    return _row(photo, name, _PHOTO_COLUMNS)


def _export_recording(recording: Recording, folder: Path) -> dict[str, Any]:
    content = _content(recording.audio)
    name = digest_of(content) + PurePath(str(recording.audio.name)).suffix
    (folder / name).write_bytes(content)
    return _row(recording, name, _RECORDING_COLUMNS)


def _row(one: ReferencePhoto | Recording, name: str, columns: tuple[str, ...]) -> dict[str, Any]:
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
