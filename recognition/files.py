"""An identification's folder in storage: the files as sent, and the pictures made from them."""

import threading
import uuid
from contextlib import suppress

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from ml_core.imaging import Photo, UnreadablePhoto, open_photo
from recognition.models import Identification, Upload, expiry_cutoff

PICTURE_SIDES = {"picture": 2000, "thumbnail": 360}

# One large photo can take a gigabyte to decode, and the web process has many threads.
_decoding = threading.Lock()


def open_upload(upload: Upload) -> Photo:
    try:
        return open_photo(_read(upload.original))
    except FileNotFoundError:
        raise UnreadablePhoto("The photo is no longer stored here. Send it again.") from None


def picture_of(upload: Upload, size: str) -> bytes:
    """The upload re-encoded without metadata. It is made when first asked for, and kept."""
    if kept := getattr(upload, size):
        with suppress(FileNotFoundError):
            return _read(kept)
    with _decoding:
        content = open_upload(upload).to_jpeg(PICTURE_SIDES[size])
    name = f"{upload.identification.folder}/{upload.position}-{size}-{uuid.uuid4().hex[:8]}.jpg"
    recorded = 0
    with suppress(OSError):  # A full disk need not stop us showing it.
        default_storage.save(name, ContentFile(content))
        recorded = Upload.objects.filter(pk=upload.pk, **{size: kept}).update(**{size: name})
    if not recorded:  # Or another request was quicker, or the owner has just deleted the upload.
        default_storage.delete(name)
    return content


def delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


def delete_strays() -> None:
    """Delete expired files that have no row, which a crash at the wrong moment leaves behind."""
    last_day = expiry_cutoff().date().isoformat()
    for day in (day for day in _subfolders("uploads") if day < last_day):
        folders = {f"uploads/{day}/{name}": name for name in _subfolders(f"uploads/{day}")}
        kept = {row.folder for row in Identification.objects.filter(id__in=folders.values())}
        for folder in folders.keys() - kept:
            delete_folder(folder)
        if not kept:
            delete_folder(f"uploads/{day}")


def _subfolders(folder: str) -> list[str]:
    try:
        return default_storage.listdir(folder)[0]
    except FileNotFoundError:
        return []


def _read(name: str) -> bytes:
    with default_storage.open(name) as file:
        content: bytes = file.read()
    return content
