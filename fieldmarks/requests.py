"""Asking a worker for the marks of a pair that has none yet."""

import logging
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone
from kombu.exceptions import OperationalError

from fieldmarks.models import Comparison
from fieldmarks.tasks import compute_marks
from ml_core.marks.wording import FEWEST_PHOTOS
from species.models import ReferencePhoto, ReferencePhotoQuerySet, Species

QUEUE_LIMIT = 20
"""Pairs waiting at once, so that a crawler cannot fill the queue. Others wait for a later visit."""
GIVEN_UP_AFTER = timedelta(minutes=5)

logger = logging.getLogger(__name__)


def usable_photos() -> ReferencePhotoQuerySet:
    """Marks describe grown birds: a juvenile's plumage is brief, and often unlike its parents'."""
    photos = ReferencePhoto.objects.for_training().filter(parts__isnull=False)
    return photos.exclude(age=ReferencePhoto.Age.JUVENILE)


def needs_computing(comparison: Comparison | None, one: Species, other: Species) -> bool:
    """Whether the pair was never computed, though the site has the photos for it."""
    if comparison and (comparison.plumages or comparison.photos_digest):
        return False
    counts = usable_photos().filter(species__in=(one, other)).values("species")
    return counts.annotate(count=Count("pk")).filter(count__gte=FEWEST_PHOTOS).count() == 2


def request_marks(one: Species, other: Species) -> None:
    """Queue the pair, unless it is already waiting. A request that was lost is made again."""
    now = timezone.now()
    waiting = Q(state=Comparison.State.COMPUTING, requested__gt=now - GIVEN_UP_AFTER)
    if Comparison.objects.filter(waiting).count() >= QUEUE_LIMIT:
        return
    Comparison.objects.bulk_create([Comparison(first=one, second=other)], ignore_conflicts=True)
    pair = Comparison.objects.between(one, other)
    idle = pair.filter(photos_digest="", plumages=[]).exclude(waiting)
    if not idle.update(state=Comparison.State.COMPUTING, requested=now):
        return

    def send() -> None:
        try:
            compute_marks.apply_async((one.pk, other.pk), queue="jobs", retry=False)
        except OperationalError:
            logger.warning("The queue is unreachable, so field marks were not requested.")
            pair.update(requested=None)

    transaction.on_commit(send)
