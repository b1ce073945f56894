"""Adding a visitor's photos to the reference set, which only their owner's offer allows."""

from django.db import transaction

from ml_core.geometry import Box
from recognition.files import open_upload
from recognition.models import Identification, ReviewState
from recognition.ownership import digest
from species.photo_store import add_photo

SOURCE = "Visitors"
_LONGEST_SIDE = 2400


@transaction.atomic
def promote(identification: Identification) -> bool:
    """Whether it was still on offer, and so was added. Raises ``UnreadablePhoto``."""
    row = Identification.objects.on_offer().select_for_update().filter(pk=identification.pk).first()
    if row is None or row.confirmed_species is None:
        return False
    for upload in row.uploads.all():
        photo = open_upload(upload)
        reference, added = add_photo(
            photo.to_jpeg(_LONGEST_SIDE, quality=92),
            row.confirmed_species,
            source=SOURCE,
            # Keeps the photos of one bird in one fold, without giving away the upload's address.
            original=digest(str(row.id))[:32],
            photographer=row.photographer,
            licence=row.licence,
        )
        if added and upload.position == 0 and row.answer and row.answer["box"]:
            scale = reference.width / photo.width
            reference.set_box(Box(*(side * scale for side in row.answer["box"])))
            reference.save()
    row.review = ReviewState.PROMOTED
    row.save(update_fields=["review"])
    return True
