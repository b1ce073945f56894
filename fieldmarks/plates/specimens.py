"""A site's reference photos, as the painter takes them."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from ml_core.geometry import Box
from ml_core.plates.specimens import Specimen
from species.models import ReferencePhoto


def specimens_by_species() -> dict[int, list[Specimen]]:
    """Each species' training photos that have parts: of those from one exposure, the largest."""
    photos = ReferencePhoto.objects.for_training().defer("descriptor").order_by("digest")
    largest: dict[tuple[int, str], Specimen] = {}
    for photo in photos.iterator():
        parts = photo.parts_array()
        if parts is None or not photo.parts:
            continue
        box = photo.bird_box() or Box(0, 0, photo.width, photo.height)
        exposure = photo.species_id, photo.original or photo.digest
        if exposure not in largest or box.area > largest[exposure].box.area:
            largest[exposure] = Specimen(
                photo.digest, photo.open_photo, box, parts, photo.caption, photo.loose_label
            )
    specimens = defaultdict(list)
    for (species_id, _), specimen in largest.items():
        specimens[species_id].append(specimen)
    return dict(specimens)


def fingerprint(specimens: Sequence[Specimen]) -> str:
    """Changes when a photo comes or goes, or its labels, box or parts are edited."""
    digest = hashlib.sha256()
    for each in specimens:
        described = each.key, each.plumage, each.loose, [*each.box], each.parts.tolist()
        digest.update(repr(described).encode())
    return digest.hexdigest()
