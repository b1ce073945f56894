"""An identification's folder in storage: the files as sent, and the pictures made from them."""

import uuid
from contextlib import suppress

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from ml_core.imaging import Photo, UnreadablePhoto, open_photo
from recognition.models import Identification, Upload, expiry_cutoff

PICTURE_SIDES = {"picture": 2048, "thumbnail": 360}


def open_upload(upload: Upload) -> Photo:
    """For workers alone: decoding can take a gigabyte, or crash."""
    try:
        return open_photo(_read(upload.original))
    except FileNotFoundError:
        raise UnreadablePhoto("The photo is no longer stored here. Send it again.") from None


def store_pictures(upload: Upload, photo: Photo) -> None:
    """Re-encode the upload, without metadata, at each size that it lacks."""
    for size, side in PICTURE_SIDES.items():
        if getattr(upload, size):
            continue
        name = f"{upload.identification.folder}/{upload.position}-{size}-{uuid.uuid4().hex[:8]}.jpg"
        default_storage.save(name, ContentFile(photo.to_jpeg(_quick_side(photo, side))))
        if not Upload.objects.filter(pk=upload.pk, **{size: ""}).update(**{size: name}):
            default_storage.delete(name)  # Another worker was quicker, or the upload is deleted.


def _quick_side(photo: Photo, most: int) -> int:
    """Half or a quarter of the photo if that is nearly ``most``, since it needs no resampling."""
    sides = (int(photo.frame.longer_side) // shrink for shrink in (2, 4))
    return next((side for side in sides if 0.9 * most <= side <= most), most)


def stored_picture(upload: Upload, size: str) -> bytes | None:
    if name := getattr(upload, size):
        with suppress(FileNotFoundError):
            return _read(name)
        Upload.objects.filter(pk=upload.pk, **{size: name}).update(**{size: ""})
    return None


def delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


def delete_strays() -> None:
    """Delete expired files that have no row, which a crash at the wrong moment leaves behind."""
    cutoff = expiry_cutoff()
    kept = {row.folder for row in Identification.objects.filter(created__lt=cutoff).only("created")}
    for day in (day for day in _subfolders("uploads") if day < cutoff.date().isoformat()):
        folders = {f"uploads/{day}/{name}" for name in _subfolders(f"uploads/{day}")}
        for folder in folders - kept:
            delete_folder(folder)
        if folders.isdisjoint(kept):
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
