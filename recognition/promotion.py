"""Adding a visitor's photos to the reference set, which only their owner's offer allows."""

from contextlib import suppress

from django.db import transaction
from django.http import Http404

from ml_core.geometry import Box
from ml_core.imaging import UnreadablePhoto
from recognition.models import Identification, ReviewState, Upload
from recognition.ownership import digest
from recognition.waiting import wait_for_picture
from species.photo_store import add_photo

SOURCE = "Visitors"


def promote(identification: Identification) -> bool:
    """Whether it was still on offer, and so was added. Raises ``UnreadablePhoto``."""
    pictures = {upload: _picture(upload) for upload in identification.uploads.all()}
    return _add(identification, pictures)


def _picture(upload: Upload) -> bytes:
    with suppress(Http404):
        if picture := wait_for_picture(upload, "picture"):
            return picture
    raise UnreadablePhoto("Its picture has not been drawn, so it cannot be added.")


@transaction.atomic
def _add(identification: Identification, pictures: dict[Upload, bytes]) -> bool:
    row = Identification.objects.on_offer().select_for_update().filter(pk=identification.pk).first()
    if row is None or row.confirmed_species is None:
        return False
    for upload, picture in pictures.items():
        reference, added = add_photo(
            picture,
            row.confirmed_species,
            source=SOURCE,
            # Keeps the photos of one bird in one fold, without giving away the upload's address.
            original=digest(str(row.id))[:32],
            photographer=row.photographer,
            licence=row.licence,
        )
        if added and upload.position == 0 and row.answer and row.answer["box"]:
            scale = reference.width / upload.width
            reference.set_box(Box(*(side * scale for side in row.answer["box"])))
            reference.save()
    row.review = ReviewState.PROMOTED
    row.save(update_fields=["review"])
    return True
