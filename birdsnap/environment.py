"""Typed readers of the environment. An empty variable is unset; a malformed one is refused."""

import os
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


def text(variable: str, default: str = "") -> str:
    return os.environ.get(variable, "").strip() or default


def words(variable: str) -> list[str]:
    return text(variable).replace(",", " ").split()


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
    value = text(variable)
    prefixes = tuple(f"{scheme}://" for scheme in schemes)
    if value and not value.startswith(prefixes):
        # The value may hold a password, so the message leaves it out.
        raise ImproperlyConfigured(f"{variable} must start with {' or '.join(prefixes)}")
    return value
