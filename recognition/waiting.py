"""Holding a request until its answer is in, which is quicker than polling from afar."""

import threading
import time
import uuid

from recognition.models import Identification

_CHECK_EVERY = 0.012
# Every waiting request holds a thread, and the rest are needed for browsing.
_places = threading.BoundedSemaphore(2)


def wait_for_answer(identification_id: uuid.UUID, seconds: float) -> None:
    """Return once it is no longer pending or the time is up, or at once if others are waiting."""
    if seconds <= 0 or not _places.acquire(blocking=False):
        return
    try:
        deadline = time.monotonic() + seconds
        pending = Identification.objects.pending().filter(id=identification_id)
        while pending.exists() and time.monotonic() < deadline:
            time.sleep(_CHECK_EVERY)
    finally:
        _places.release()
