"""Reference photos' files: one copy of each, named by its content, and its resized versions."""

import hashlib
from contextlib import suppress
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from ml_core.imaging import open_photo
from species.models import ReferencePhoto, Species
from species.models.credit import web_link
from species.models.photos import PHOTO_SIZES


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def store_photo(content: bytes, digest: str = "", **fields: Any) -> ReferencePhoto:
    """Store the file and give its row, not yet saved. Only the photo's header is read.

    A re-encoded copy comes with the ``digest`` of its original, by which releases know it.
    """
    opened = open_photo(content)
    digest = digest or digest_of(content)
    name = f"photos/{digest[:2]}/{digest}"
    if default_storage.exists(name) and default_storage.size(name) != len(content):
        default_storage.delete(name)  # Left by an interrupted write.
    if not default_storage.exists(name):
        name = default_storage.save(name, ContentFile(content))
    photo = ReferencePhoto(
        image=name, digest=digest, width=opened.width, height=opened.height, **fields
    )
    for text in ("source", "original", "photographer", "licence", "plumage"):
        limit = ReferencePhoto._meta.get_field(text).max_length  # type: ignore[union-attr]
        setattr(photo, text, getattr(photo, text).replace("\0", "")[:limit])
    photo.link = web_link(photo.link)
    return photo


def add_photo(content: bytes, species: Species, **fields: Any) -> tuple[ReferencePhoto, bool]:
    """The photo's row, and whether it is new. Raises ``UnreadablePhoto``."""
    if present := ReferencePhoto.objects.filter(digest=digest_of(content)).first():
        return present, False
    open_photo(content).to_jpeg(PHOTO_SIZES[0])  # Finds damage past the header.
    photo = store_photo(content, species=species, **fields)
    photo.save()
    return photo, True


def resized(photo: ReferencePhoto, size: int) -> bytes:
    """An upright JPEG without metadata, made once and kept."""
    name = _resized_name(photo, size)
    if default_storage.exists(name):
        with default_storage.open(name) as stored:
            content: bytes = stored.read()
        if content.endswith(b"\xff\xd9"):  # Else another request is still writing it, or died.
            return content
        default_storage.delete(name)
    content = photo.open_photo().to_jpeg(size)
    with suppress(OSError):  # A full disk need not hide the photo.
        if (saved := default_storage.save(name, ContentFile(content))) != name:
            default_storage.delete(saved)
    return content


def delete_files(photo: ReferencePhoto) -> None:
    for name in (str(photo.image.name), *(_resized_name(photo, size) for size in PHOTO_SIZES)):
        default_storage.delete(name)


def _resized_name(photo: ReferencePhoto, size: int) -> str:
    return f"resized/{photo.digest[:2]}/{photo.digest}-{size}.jpg"
