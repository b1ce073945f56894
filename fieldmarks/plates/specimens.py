"""A site's reference photos, as the painter takes them."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from ml_core.geometry import Box
from ml_core.plates.specimens import Specimen
from species.models import ReferencePhoto, Species

COLUMNS = (
    *("species", "image", "digest", "original", "loose_label", "width", "height"),
    *("box", "parts", "plumage", "age", "sex"),
)


def specimens_by_species(species: Iterable[Species]) -> Iterator[tuple[int, list[Specimen]]]:
    """The training photos that have parts, a species at a time: of one exposure, the largest."""
    photos = ReferencePhoto.objects.for_training().filter(species__in=species).only(*COLUMNS)
    ordered = photos.order_by("species_id", "digest")
    for species_id, own in groupby(ordered.iterator(), attrgetter("species_id")):
        largest: dict[str, Specimen] = {}
        for photo in own:
            parts = photo.parts_array()
            if parts is None or not photo.parts:
                continue
            box = photo.bird_box() or Box(0, 0, photo.width, photo.height)
            exposure = photo.original or photo.digest
            if exposure not in largest or box.area > largest[exposure].box.area:
                largest[exposure] = Specimen(
                    photo.digest, photo.open_photo, box, parts, photo.caption, photo.loose_label
                )
        yield species_id, list(largest.values())


def specimens_of(species: Species) -> list[Specimen]:
    return dict(specimens_by_species([species])).get(species.pk, [])


def fingerprint(specimens: Sequence[Specimen]) -> str:
    """Changes when a photo comes or goes, or its labels, box or parts are edited."""
    digest = hashlib.sha256()
    for each in specimens:
        described = each.key, each.plumage, each.loose, [*each.box], each.parts.tolist()
        digest.update(repr(described).encode())
    return digest.hexdigest()
