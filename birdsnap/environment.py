"""Typed readers of the environment. An empty variable is unset; a malformed one is refused."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zoneinfo import ZoneInfo

from django.core.exceptions import ImproperlyConfigured


def text(variable: str, default: str = "") -> str:
    return os.environ.get(variable, "").strip() or default


def host_names(variable: str) -> list[str]:
    names = text(variable).replace(",", " ").split()
    for name in names:
        if re.search(r"/|:\d+$", name):
            raise ImproperlyConfigured(
                f"{variable} must hold bare names, such as birds.example.org, not {name!r}."
            )
    return names


def folder(variable: str, default: Path) -> Path:
    return Path(text(variable) or default).expanduser().resolve()


def number(variable: str, default: int, least: int = 1) -> int:
    value = text(variable, str(default))
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(
            f"{variable} must be a whole number, {least} or more, not {value!r}."
        )
    return int(value)


def choice(variable: str, choices: list[str]) -> str:
    """The first choice is the default."""
    value = text(variable, choices[0]).lower()
    if value not in choices:
        raise ImproperlyConfigured(
            f"{variable} must be one of {', '.join(choices)}, not {value!r}."
        )
    return value


def flag(variable: str) -> bool:
    yes = ["1", "true", "yes", "on"]
    return choice(variable, ["0", "false", "no", "off", *yes]) in yes


def url(variable: str, schemes: list[str]) -> str:
    """The value may hold a password, so no message quotes it."""
    value = text(variable)
    prefixes = tuple(f"{scheme}://" for scheme in schemes)
    if value and not value.startswith(prefixes):
        raise ImproperlyConfigured(f"{variable} must start with {' or '.join(prefixes)}")
    return value


def time_zone(variable: str) -> str:
    value = text(variable, "UTC")
    try:
        return ZoneInfo(value).key
    except KeyError, ValueError, OSError:
        raise ImproperlyConfigured(
            f"{variable} must be a name such as America/New_York, not {value!r}."
        ) from None


@contextmanager
def parsing_url(variable: str) -> Iterator[None]:
    try:
        yield
    except ValueError:
        raise ImproperlyConfigured(
            f"{variable} must be a valid URL. In a password, write / as %2F, ? as %3F and # as %23."
        ) from None
