"""The reference photos that a species' marks are learned from."""

import logging
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from fieldmarks.requests import usable_photos
from ml_core.classic.birds import Bird
from ml_core.imaging import UnreadablePhoto
from ml_core.marks.plumages import Specimen
from ml_core.marks.surfaces import Surface
from ml_core.marks.wording import FEWEST_PHOTOS
from species.models import ReferencePhoto

MOST_PHOTOS = 60
FEWEST_PARTS = 4
COLUMNS = (
    *("species", "image", "digest", "original", "loose_label", "photographer"),
    *("parts", "plumage", "age", "sex"),
)

logger = logging.getLogger(__name__)


def photos_by_species(species_ids: Collection[int]) -> Iterator[tuple[int, list[ReferencePhoto]]]:
    """Those to learn from, a species at a time: one of each exposure, the best labelled first."""
    photos = usable_photos().filter(species__in=species_ids).only(*COLUMNS)
    ordered = photos.order_by("species_id", "loose_label", "-parts_labelled", "digest")
    for species_id, own in groupby(ordered.iterator(), attrgetter("species_id")):
        chosen = distinct(own)
        sure = [photo for photo in chosen if not photo.loose_label]
        chosen = (sure if len(sure) >= 2 * FEWEST_PHOTOS else chosen)[:MOST_PHOTOS]
        yield species_id, sorted(chosen, key=lambda photo: photo.photographer or photo.digest)


def training_specimens(species_id: int) -> list[Specimen]:
    return read_specimens(dict(photos_by_species([species_id])).get(species_id, []))


def distinct(photos: Iterable[ReferencePhoto]) -> list[ReferencePhoto]:
    """The first of each exposure that shows enough of its bird."""
    firsts: dict[str, ReferencePhoto] = {}
    for photo in photos:
        if len(photo.parts or ()) >= FEWEST_PARTS:
            firsts.setdefault(photo.original or photo.digest, photo)
    return list(firsts.values())


def read_specimens(photos: Iterable[ReferencePhoto]) -> list[Specimen]:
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
