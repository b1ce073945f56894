"""Turning work away, with a time to try again, before it can swamp the site."""

import errno
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.cache import cache
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest
from redis import RedisError
from rest_framework.exceptions import APIException
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from ml_core.imaging import MAX_BYTES
from recognition.models import Identification
from recognition.ownership import digest

# Uploads stop short of a full disk, which would stop the database too.
_SPARE_BYTES = 200_000_000


class Refusal(APIException):
    """``wait``, in seconds, becomes the Retry-After header."""

    def __init__(self, status: int, message: str, wait: int | None = None) -> None:
        super().__init__(message)
        self.status_code = status
        self.wait = wait


def admit_upload(request: HttpRequest) -> None:
    """Raise a ``Refusal`` on the request's headers alone, before its body is read."""
    declared = request.headers.get("Content-Length", "")
    length = int(declared) if declared.isdecimal() else 0
    if length > MAX_BYTES:
        raise Refusal(413, f"Send at most {MAX_BYTES // 10**6} MB at a time.")
    with suppress(FileNotFoundError):
        if shutil.disk_usage(settings.BIRDSNAP_HOME).free < length + _SPARE_BYTES:
            raise _disk_full()
    admit_work(request)


def admit_work(request: HttpRequest) -> None:
    if (wait := _count_request(request)) is not None:
        message = f"You have sent more than {settings.UPLOADS_PER_MINUTE} photos in a minute."
        raise Refusal(429, f"{message} Try again in {wait} seconds.", wait)
    if Identification.objects.pending().count() >= settings.UPLOAD_QUEUE_LIMIT:
        raise Refusal(503, "Too many photos are waiting. Try again in a minute.", 60)


@contextmanager
def refusing_on_faults() -> Iterator[None]:
    """Turn a full disk or an absent database into a ``Refusal``."""
    try:
        yield
    except (OperationalError, InterfaceError) as error:
        raise Refusal(503, "The database is not answering. Try again shortly.", 10) from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise _disk_full() from error
        raise


def _disk_full() -> Refusal:
    return Refusal(507, "This site's disk is full, so the photo was not saved. Try later.", 600)


def _count_request(request: HttpRequest) -> int | None:
    """The seconds until the next minute, if this client has used up this one."""
    minute, second = divmod(int(time.time()), 60)
    key = f"uploads:{minute}:{digest(str(BaseThrottle().get_ident(Request(request))))}"
    try:
        count = 1 if cache.add(key, 1, timeout=120) else cache.incr(key)
    except RedisError, ValueError:  # Without Redis, the limit on the queue still holds.
        return None
    return 60 - second if count > settings.UPLOADS_PER_MINUTE else None
