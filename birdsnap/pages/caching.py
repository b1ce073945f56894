"""Keeps finished pages while the guide does not change."""

import hashlib
from collections.abc import Callable
from functools import wraps
from typing import Concatenate

from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from birdsnap.guide.changes import guide_version
from birdsnap.pages.place import PLACE_COOKIE

type View[**P] = Callable[Concatenate[HttpRequest, P], HttpResponse]

_MOST_SECONDS = 600  # So that a page drawn while a file was unreadable does not last.


def until_the_guide_changes[**P](most_kept: int) -> Callable[[View[P]], View[P]]:
    """For a page that depends only on the guide, its address, the chosen place and the day."""

    def decorate(view: View[P]) -> View[P]:
        options = {"TIMEOUT": _MOST_SECONDS, "OPTIONS": {"MAX_ENTRIES": most_kept}}
        pages = LocMemCache(view.__name__, options)

        @wraps(view)
        def cached_view(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
            if settings.DEBUG or connection.in_atomic_block:  # A transaction has one version.
                return view(request, *args, **kwargs)
            key, version = _key_of(request), (guide_version(), timezone.localdate())
            kept_version, response = pages.get(key, (None, None))
            if kept_version != version:
                response = view(request, *args, **kwargs)
                pages.set(key, (version, response))
            return response  # type: ignore[no-any-return]

        return cached_view

    return decorate


def _key_of(request: HttpRequest) -> str:
    asked = request.get_full_path(), request.COOKIES.get(PLACE_COOKIE)
    return hashlib.sha256(repr(asked).encode()).hexdigest()
