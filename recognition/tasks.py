"""Answering uploads. Postgres is the record; a message only says that a row wants looking at.

A message may therefore be lost or come twice. ``requeue_pending`` makes up for the first, and
the second changes nothing, since an answer is written only to a row that is still waiting for it.
"""

import datetime
import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

from celery import current_app, shared_task
from django.db.models import F, Q
from django.utils import timezone
from kombu.exceptions import OperationalError as BrokerError

from ml_core.imaging import Photo, UnreadablePhoto
from recognition.files import delete_strays, open_upload, store_pictures
from recognition.identify import UNPROCESSABLE, Outcome, identify
from recognition.models import MAX_ATTEMPTS, Identification, IdentificationQuerySet, Status, Upload
from species.buckets import bucket_failure
from species.locks import try_lock

logger = logging.getLogger(__name__)

OVERDUE = datetime.timedelta(seconds=10)
# More than a worker answers between sweeps, yet few enough not to pad a queue that is only long.
_REQUEUE_AT_ONCE = 200
_DELETE_AT_ONCE = 200
_MOST_SECONDS = 120
_RETRY_AFTER_A_CRASH: dict[str, Any] = {
    "acks_late": True,
    "retry_on_worker_lost": True,
    "max_retries": MAX_ATTEMPTS,
    "default_retry_delay": 0,
}

UNAVAILABLE = "This site cannot identify birds at the moment. Your photo is kept: try again later."


def enqueue(identification: Identification) -> None:
    """Call once the row is committed. If the broker is down, the sweep sends it later."""
    _send(answer_upload, str(identification.id), identification.revision)


def enqueue_drawing(identification: Identification) -> None:
    _send(draw_pictures, str(identification.id))


@shared_task(time_limit=_MOST_SECONDS, **_RETRY_AFTER_A_CRASH)
def answer_upload(identification_id: str, revision: int) -> None:
    waiting = Identification.objects.pending().filter(id=identification_id, revision=revision)
    with _turn_at(identification_id, revision) as alone:
        if not (alone and (row := _attempt(waiting))):
            return
        with _excusing_the_bucket(waiting):
            outcome, photos = _work_out(row)
            waiting.update(status=outcome.status, answer=outcome.answer, error=outcome.error)
            # After the answer, so as not to delay it, and while the pixels are still decoded.
            with suppress(UnreadablePhoto, OSError):
                for upload, photo in photos.items():
                    store_pictures(upload, photo)


@shared_task(time_limit=_MOST_SECONDS)
def draw_pictures(identification_id: str) -> None:
    """For an answered upload whose pictures were never stored, or have been lost."""
    answered = Identification.objects.filter(id=identification_id, status=Status.DONE)
    undrawn = Upload.objects.filter(Q(picture="") | Q(thumbnail=""), identification__in=answered)
    if not (row := answered.first()):
        return
    with _turn_at(identification_id, row.revision) as alone:
        if not (alone and undrawn and (row := _attempt(answered))) or row.crashes_workers:
            return
        with _excusing_the_bucket(answered), suppress(UnreadablePhoto):
            with suppress(OSError):  # A full disk is not the photo's fault.
                for upload in undrawn:
                    store_pictures(upload, open_upload(upload))
            answered.update(attempts=0)


@shared_task
def requeue_pending() -> None:
    now = timezone.now()
    overdue = Identification.objects.pending().filter(queued__lt=now - OVERDUE).order_by("queued")
    rows = list(overdue.only("revision")[:_REQUEUE_AT_ONCE])
    Identification.objects.filter(id__in=[row.id for row in rows]).update(queued=now)
    for row in rows:
        enqueue(row)


@shared_task
def delete_expired() -> None:
    """A batch at a time, going to the back of the queue between them, so that answers go on."""
    expired = Identification.objects.expired()
    batch = list(expired.values_list("id", flat=True)[:_DELETE_AT_ONCE])
    expired.filter(id__in=batch).delete()
    if len(batch) == _DELETE_AT_ONCE:
        delete_expired.delay()
    else:
        delete_strays()


def _send(task: Any, *arguments: object) -> None:
    try:
        with current_app.producer_or_acquire() as producer:
            # Left to itself, Celery would hold the request for six seconds of reconnecting.
            producer.connection.ensure_connection(max_retries=0)
            task.apply_async(arguments, producer=producer, retry=False)
    except BrokerError:
        logger.warning("The broker is not answering. An upload will be queued when it does.")


def _turn_at(identification_id: str, revision: int) -> AbstractContextManager[bool]:
    return try_lock(f"identification/{identification_id}/{revision}")


@contextmanager
def _excusing_the_bucket(rows: IdentificationQuerySet) -> Iterator[None]:
    """Its outage is not the photo's fault, so the attempt is given back and the work waits."""
    try:
        yield
    except Exception as error:
        if not (failure := bucket_failure(error)):
            raise
        logger.error("%s", failure)
        rows.filter(attempts__gt=0).update(attempts=F("attempts") - 1)


def _attempt(rows: IdentificationQuerySet) -> Identification | None:
    """The attempt is counted first, so that it counts even if the photo kills this process."""
    return rows.first() if rows.update(attempts=F("attempts") + 1) else None


def _work_out(identification: Identification) -> tuple[Outcome, dict[Upload, Photo]]:
    from ml_core.backbone import BackboneUnavailable
    from ml_core.release import DamagedRelease
    from species.releases import active_recogniser

    if identification.crashes_workers:
        return Outcome(error=UNPROCESSABLE), {}
    try:
        photos = {upload: open_upload(upload) for upload in identification.uploads.all()}
    except UnreadablePhoto as error:
        return Outcome(error=str(error)), {}
    try:
        recogniser = active_recogniser()
    except (BackboneUnavailable, DamagedRelease) as error:
        logger.error("%s", error)
        return Outcome(error=UNAVAILABLE), photos
    return identify(recogniser, list(photos.values()), identification.question), photos
