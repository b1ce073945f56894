"""Weeks and seasons in a birder's words."""

import calendar

from ml_core.ranges import WEEKS
from ml_core.ranges.seasons import MIDSUMMER, MIDWINTER, Spell, pattern_of

MONTHS = list(calendar.month_name)[1:]
_PARTS = ("early ", "mid-", "mid-", "late ")

WEEK_NAMES = [
    f"{month} {first}\N{EN DASH}{first + 6 if first < 22 else calendar.monthrange(2001, number)[1]}"
    for number, month in enumerate(MONTHS, 1)
    for first in (1, 8, 15, 22)
]


def time_of(week: int) -> str:
    return _PARTS[week % 4] + MONTHS[week // 4]


def dates_of(stays: list[Spell]) -> str:
    """Such as “mid-April to late May and early September to mid-October”."""
    if stays and stays[0].length == WEEKS:
        return "all year"
    return " and ".join(
        " to ".join(dict.fromkeys([time_of(stay.first), time_of(stay.last)])) for stay in stays
    )


def season_in_words(stays: list[Spell]) -> str:
    pattern = pattern_of(stays)
    if pattern == "absent":
        return "Not expected here"
    if pattern == "resident":
        return "Here all year"
    summers = any(stay.covers(MIDSUMMER) for stay in stays)
    winters = any(stay.covers(MIDWINTER) for stay in stays)
    if pattern == "passage":
        return f"Passes through, {dates_of(stays)}"
    if summers == winters:
        return f"Here from {dates_of(stays)}"
    return f"{'Summer' if summers else 'Winter'} visitor, {dates_of(stays)}"
