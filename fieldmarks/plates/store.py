"""Saving plates. Pictures are named by their digest, so equal ones are stored once."""

import hashlib
from collections.abc import Collection, Iterable, Sequence

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from fieldmarks.models.plates import Plate

DIGEST_LENGTH = 16
"""Short, since the home page spells out every plate's address."""


def attach_picture(plate: Plate, content: bytes) -> Plate:
    plate.digest = hashlib.sha256(content).hexdigest()[:DIGEST_LENGTH]
    name = f"plates/{plate.digest}.webp"
    if not default_storage.exists(name) or default_storage.size(name) != len(content):
        default_storage.delete(name)
        default_storage.save(name, ContentFile(content))
    plate.image = name
    return plate


def picture_of(plate: Plate) -> bytes:
    with default_storage.open(str(plate.image.name)) as stored:
        return bytes(stored.read())


@transaction.atomic
def replace_plates(species_ids: Collection[int], plates: Sequence[Plate]) -> None:
    """Make these the only plates of those species."""
    old = Plate.objects.filter(species__in=species_ids)
    names = set(old.values_list("image", flat=True))
    old.delete()
    Plate.objects.bulk_create(plates)
    transaction.on_commit(lambda: _delete_unused(names))


def _delete_unused(names: Iterable[str]) -> None:
    used = set(Plate.objects.filter(image__in=names).values_list("image", flat=True))
    for name in set(names) - used:
        default_storage.delete(name)
