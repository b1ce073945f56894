"""Readers for the command's options, with errors that say what was expected."""

import datetime
from argparse import ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress
from zoneinfo import ZoneInfo

from ml_core.geometry import Point
from recognition.question import parse_point


def point(text: str) -> Point:
    try:
        return parse_point(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def degrees_within(limit: int) -> Callable[[str], float]:
    def degrees(text: str) -> float:
        with suppress(ValueError):
            if abs(float(text)) <= limit:
                return float(text)
        raise ArgumentTypeError(f"Give decimal degrees from -{limit} to {limit}.")

    return degrees


def day(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError("Give a real date as YYYY-MM-DD.") from None


def how_many(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 1000:
        raise ArgumentTypeError("Give a whole number from 1 to 1000.")
    return int(text)


def time_zone(text: str) -> datetime.tzinfo:
    with suppress(ValueError):
        if zone := datetime.time.fromisoformat(f"00:00{text.removeprefix('UTC')}").tzinfo:
            return zone
    try:
        return ZoneInfo(text)
    except KeyError, ValueError, OSError:
        raise ArgumentTypeError("Give a zone such as America/New_York or UTC-04:00.") from None
