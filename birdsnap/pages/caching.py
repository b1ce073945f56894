"""Keeps finished pages for up to a minute, while the database does not change."""

import hashlib
from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from birdsnap.pages.place import PLACE_COOKIE

P = ParamSpec("P")
View = Callable[Concatenate[HttpRequest, P], HttpResponse]


def until_anything_changes(most_kept: int) -> Callable[[View[P]], View[P]]:
    """For a page that depends only on the database, its address, the chosen place and the day.

    Postgres's snapshot differs after any commit that wrote, from any process, so nothing has to
    remember to clear this cache.
    """

    def decorate(view: View[P]) -> View[P]:
        pages = LocMemCache(view.__name__, {"TIMEOUT": 60, "OPTIONS": {"MAX_ENTRIES": most_kept}})

        @wraps(view)
        def cached_view(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
            if settings.DEBUG or connection.in_atomic_block:  # A snapshot misses its own writes.
                return view(request, *args, **kwargs)
            key, version = _key_of(request), _version_now()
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


def _version_now() -> object:
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_database(), pg_current_snapshot()::text")
        return cursor.fetchone(), timezone.localdate()
