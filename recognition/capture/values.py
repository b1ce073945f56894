"""Dates and places from metadata. Whatever is partial, zeroed or impossible is unknown."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

_MOMENT = re.compile(
    r"(\d{4})[-:/](\d\d)[-:/](\d\d)"
    r"(?:[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d+)?\s*(Z|[-+]\d\d:?\d\d)?)?",
    re.ASCII,
)
# What a clock that was never set gives, as a count of seconds from zero.
_UNSET_CLOCKS = {datetime.date(1904, 1, 1), datetime.date(1970, 1, 1)}


class Place(NamedTuple):
    latitude: float
    longitude: float


@dataclass(frozen=True)
class Capture:
    date: datetime.date | None = None
    """The day by the camera's own clock."""
    time: datetime.time | None = None
    """With a time zone only if the camera recorded one."""
    place: Place | None = None


def first_known(*captures: Capture) -> Capture:
    """The first date, with its time, and the first place."""
    dated = next((capture for capture in captures if capture.date), Capture())
    place = next((capture.place for capture in captures if capture.place), None)
    return Capture(dated.date, dated.time, place)


def parse_moment(text: str) -> Capture:
    """EXIF's ``2026:05:14 07:30:00`` or XMP's ISO 8601, with or without a time and an offset."""
    if not (match := _MOMENT.match(text.strip())):
        return Capture()
    year, month, day, clock, offset = match.groups("")
    try:
        date = datetime.date(int(year), int(month), int(day))
    except ValueError:
        return Capture()
    if date.year < 1900 or date in _UNSET_CLOCKS:
        return Capture()
    try:
        return Capture(date, datetime.time.fromisoformat(clock + offset))
    except ValueError:
        return Capture(date)


def signed_degrees(sexagesimal: Sequence[float], hemisphere: str, letters: str) -> float | None:
    """Degrees, minutes and seconds as one number. ``letters`` is "NS" or "EW"."""
    sign = {letters[0]: 1, letters[1]: -1}.get(hemisphere.strip()[:1].upper())
    if sign is None or not 1 <= len(sexagesimal) <= 3 or min(sexagesimal) < 0:
        return None
    return sign * sum(value / 60.0**position for position, value in enumerate(sexagesimal))


def real_place(latitude: float | None, longitude: float | None) -> Place | None:
    """The place, unless it is off the globe or is the 0, 0 of a receiver with no fix."""
    if latitude is None or longitude is None or latitude == longitude == 0:
        return None
    if abs(latitude) <= 90 and abs(longitude) <= 180:
        return Place(round(latitude, 6), round(longitude, 6))
    return None
