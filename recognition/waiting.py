"""Holding a request until a worker has done its part, which is quicker than polling from afar."""

import threading
import time
import uuid
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.http import Http404

from recognition.files import stored_picture
from recognition.models import Identification, Status, Upload
from recognition.tasks import enqueue_drawing

_CHECK_EVERY = 0.012
_SECONDS_FOR_A_PICTURE = 10
# Every waiting request holds a thread, and the rest are needed for browsing.
_places = threading.BoundedSemaphore(settings.WEB_THREADS // 2)


def wait_for_answer(identification_id: uuid.UUID, seconds: float) -> None:
    _wait_while(Identification.objects.pending().filter(id=identification_id), seconds)


def wait_for_picture(upload: Upload, size: str) -> bytes | None:
    """None if it is still to be drawn. Raises ``Http404`` if it never will be."""
    if picture := stored_picture(upload, size):
        return picture
    this = Upload.objects.filter(pk=upload.pk)
    undrawn = this.filter(identification__in=Identification.objects.drawable(), **{size: ""})
    if upload.identification.status == Status.DONE and undrawn.exists():
        enqueue_drawing(upload.identification)
    _wait_while(undrawn, _SECONDS_FOR_A_PICTURE)
    if undrawn.exists():
        return None
    if (drawn := this.first()) and (picture := stored_picture(drawn, size)):
        return picture
    raise Http404("The photo cannot be shown.")


def _wait_while(rows: QuerySet[Any], seconds: float) -> None:
    """Return once there are none or the time is up, or at once if too many others are waiting."""
    if seconds <= 0 or not _places.acquire(blocking=False):
        return
    try:
        deadline = time.monotonic() + seconds
        while rows.exists() and time.monotonic() < deadline:
            time.sleep(_CHECK_EVERY)
    finally:
        _places.release()
