"""The reference photos that a species' marks are learned from."""

import logging
from collections.abc import Sequence

from fieldmarks.requests import usable_photos
from ml_core.classic.birds import Bird
from ml_core.imaging import UnreadablePhoto
from ml_core.marks.plumages import Specimen
from ml_core.marks.surfaces import Surface
from ml_core.marks.wording import FEWEST_PHOTOS
from species.models import ReferencePhoto

MOST_PHOTOS = 60
FEWEST_PARTS = 4

logger = logging.getLogger(__name__)


def photos_to_learn_from(species_id: int) -> list[ReferencePhoto]:
    """One of each exposure, the best labelled first; then each photographer's put together."""
    photos = usable_photos().filter(species=species_id).defer("descriptor")
    chosen = distinct(list(photos.order_by("loose_label", "-parts_labelled", "digest")))
    sure = [photo for photo in chosen if not photo.loose_label]
    chosen = (sure if len(sure) >= 2 * FEWEST_PHOTOS else chosen)[:MOST_PHOTOS]
    return sorted(chosen, key=lambda photo: photo.photographer or photo.digest)


def distinct(photos: Sequence[ReferencePhoto]) -> list[ReferencePhoto]:
    """The first of each exposure that shows enough of its bird."""
    firsts: dict[str, ReferencePhoto] = {}
    for photo in photos:
        if len(photo.parts or ()) >= FEWEST_PARTS:
            firsts.setdefault(photo.original or photo.digest, photo)
    return list(firsts.values())


def read_specimens(photos: Sequence[ReferencePhoto]) -> list[Specimen]:
    """A photo that can no longer be read is left out, with a warning."""
    specimens = []
    for photo in photos:
        if (parts := photo.parts_array()) is None:
            continue
        try:
            bird = Bird(photo.open_photo(), parts)
        except (OSError, UnreadablePhoto) as error:
            logger.warning("%s cannot be read: %s", photo, error)
            continue
        specimens.append(Specimen(photo.digest, Surface(bird), photo.caption))
    return specimens
