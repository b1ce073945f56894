"""Giving each reference photo its box, parts and descriptor. Saved as it goes, so it resumes."""

from concurrent.futures import ThreadPoolExecutor

from django.db.models import Q, QuerySet

from ml_core.cores import usable_cores
from ml_core.geometry import Box
from ml_core.imaging import UnreadablePhoto
from ml_core.progress import Progress
from ml_core.recogniser.reader import BirdReader, Detector
from ml_core.recogniser.training_set import DIGEST_LENGTH, TrainingSet
from species.models import ReferencePhoto
from species.releases import networks

BATCH = 64


def read_photos(
    detector: Detector, version: str, known: list[TrainingSet], progress: Progress
) -> int:
    """Read the photos that need it, but for those in ``known``. Give how many were unreadable."""
    waiting = list(_unread(version).values_list("pk", flat=True))
    if not waiting:
        return 0
    reader = BirdReader(detector, networks(threads=1))
    remembered = {
        digest: (Box(*geometry[:4]), geometry[4:].reshape(-1, 2), vector)
        for photos in known
        for digest, geometry, vector in zip(
            photos.digests.tolist(), photos.geometry, photos.vectors, strict=True
        )
    }

    def read(photo: ReferencePhoto) -> ReferencePhoto:
        memory = remembered.get(photo.digest[:DIGEST_LENGTH])
        box = photo.bird_box()
        if memory and (box is None or box.overlap(memory[0]) > 0.98):
            box, parts, descriptor = memory
        else:
            try:
                reading = reader.read_known_bird(photo.open_photo(), box)
            except (UnreadablePhoto, FileNotFoundError) as error:
                photo.status = ReferencePhoto.Status.HELD
                photo.held_because = f"It could not be read: {error}"[:300]
                return photo
            box, parts, descriptor = reading.box, reading.parts, reading.descriptor
        photo.set_box(photo.bird_box() or box)
        if not photo.parts_labelled:
            photo.set_parts(parts)
        photo.descriptor, photo.descriptor_version = descriptor.tobytes(), version
        return photo

    unreadable = 0
    with ThreadPoolExecutor(usable_cores()) as pool:
        for start in range(0, len(waiting), BATCH):
            photos = list(ReferencePhoto.objects.filter(pk__in=waiting[start : start + BATCH]))
            boxes = [photo.box for photo in photos]
            for photo, box in zip(pool.map(read, photos), boxes, strict=True):
                _save(photo, box)
                unreadable += photo.status == ReferencePhoto.Status.HELD
            progress("Reading photos", start + len(photos), len(waiting))
    return unreadable


def _unread(version: str) -> QuerySet[ReferencePhoto]:
    photos = ReferencePhoto.objects
    stale = Q(descriptor__isnull=True) | ~Q(descriptor_version=version)
    return photos.for_training().filter(stale) | photos.accepted().filter(parts__isnull=True)


def _save(photo: ReferencePhoto, box_before: list[float] | None) -> None:
    """Unless a curator has moved its box or parts meanwhile."""
    same_box = Q(box__isnull=True) if box_before is None else Q(box=box_before)
    row = ReferencePhoto.objects.filter(same_box, pk=photo.pk, parts_labelled=photo.parts_labelled)
    changed = ["box", "descriptor", "descriptor_version"]
    if photo.status == ReferencePhoto.Status.HELD:
        changed = ["status", "held_because"]
    elif not photo.parts_labelled:
        changed.append("parts")
    row.update(**{name: getattr(photo, name) for name in changed})
