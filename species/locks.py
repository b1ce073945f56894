"""Named locks that hold across every machine of a site. Postgres frees one if its holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db import Error, connection


@contextmanager
def lock(name: str) -> Iterator[None]:
    """Wait for the lock."""
    _call("pg_advisory_lock", name)
    try:
        yield
    finally:
        _unlock(name)


@contextmanager
def try_lock(name: str) -> Iterator[bool]:
    """Whether this process got the lock, without waiting."""
    locked = _call("pg_try_advisory_lock", name)
    try:
        yield locked
    finally:
        if locked:
            _unlock(name)


def _unlock(name: str) -> None:
    with suppress(Error):  # A lost connection has freed it already.
        _call("pg_advisory_unlock", name)


def _call(function: str, name: str) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(hashtextextended(%s, 0))", [name])
        return cursor.fetchone()[0]
