"""Dates as files spell them. Each distinct spelling is read once."""

import datetime
import re
from collections.abc import Collection

from dateutil import parser

from sightings.importing.errors import UnreadableSightings
from sightings.importing.layouts import DateOrder

MISSING = "no date"
PARTIAL = "partial date"
UNREADABLE = "unreadable date"
IMPLAUSIBLE = "date in the future or before 1700"

_YEAR_FIRST = re.compile(r"(\d{4})([-/.]?)(\d\d?)\2(\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_YEAR_OR_MONTH = re.compile(r"\d{4}([-/.]\d\d?)?|\d\d?[-/.]\d{4}")
_SPREADSHEET_DAY = re.compile(r"(\d{5})([.,]\d+)?")
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)


def read_dates(
    texts: Collection[str], order: DateOrder | None, file_name: str
) -> dict[str, datetime.date | str]:
    """Each text's date, or why it has none. The whole file decides whether 01/02 is in January."""
    order = order or _order_of(texts, file_name)
    tomorrow = datetime.date.today() + datetime.timedelta(days=1)
    dates: dict[str, datetime.date | str] = {}
    for text in texts:
        try:
            date = _read(text.strip(" \"'\N{NO-BREAK SPACE}"), order, tomorrow.year)
        except ValueError, OverflowError:
            date = UNREADABLE
        plausible = isinstance(date, str) or (date.year >= 1700 and date <= tomorrow)
        dates[text] = date if plausible else IMPLAUSIBLE
    return dates


def _order_of(texts: Collection[str], file_name: str) -> DateOrder:
    found = [_YEAR_LAST.fullmatch(text.strip(" \"'")) for text in sorted(texts)]
    pairs = [(match[0], int(match[1]), int(match[3])) for match in found if match]
    day_first = [text for text, first, second in pairs if first > 12 >= second]
    month_first = [text for text, first, second in pairs if second > 12 >= first]
    either = [text for text, first, second in pairs if first != second and max(first, second) <= 12]
    if day_first and month_first:
        raise UnreadableSightings(
            f"{file_name} has dates with the day first ({day_first[0]}) and with the month first "
            f"({month_first[0]}). Write them all as YYYY-MM-DD."
        )
    if either and not day_first and not month_first:
        raise UnreadableSightings(
            f"{file_name} has dates such as {either[0]}, where either the day or the month could "
            "be first. Write them as YYYY-MM-DD, or give the date order (--date-order mdy or dmy)."
        )
    if day_first and all(_could_start_with_year(match) for match in found if match):
        raise UnreadableSightings(
            f"{file_name} has dates such as {day_first[0]}, where either the day or the year could "
            "be first. Write them as YYYY-MM-DD, or give --date-order dmy if it is the day."
        )
    return "dmy" if day_first else "mdy"


def _could_start_with_year(date: re.Match[str]) -> bool:
    is_past = int(date[1]) <= datetime.date.today().year % 100
    return len(date[1]) == 2 and is_past and 1 <= int(date[4]) <= 31


def _read(text: str, order: DateOrder, this_year: int) -> datetime.date | str:
    if text.upper() in ("", "NA", "N/A", "NULL", "-"):
        return MISSING
    if match := _SPREADSHEET_DAY.fullmatch(text):
        return _SPREADSHEET_EPOCH + datetime.timedelta(days=int(match[1]))
    if _YEAR_OR_MONTH.fullmatch(text):
        return PARTIAL
    if (match := _YEAR_FIRST.fullmatch(text)) and (match[2] or len(text) == 8):
        year, month, day = int(match[1]), int(match[3]), int(match[4])
        return datetime.date(year, month, day) if month and day else PARTIAL
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if year < 100:
            year = this_year - (this_year - year) % 100
        month, day = (first, second) if order == "mdy" else (second, first)
        return datetime.date(year, month, day) if month and day else PARTIAL
    if re.fullmatch(r"\d{4}[-\d]*/[-\d]+", text):
        start, end = text.split("/")
        return _read(start, order, this_year) if start == end else PARTIAL
    if not re.search(r"[^\W\d]{3}", text):
        return UNREADABLE
    # dateutil fills in whatever is missing, so ask twice and see whether it did.
    defaults = datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3)
    one, other = (parser.parse(text, default=default, ignoretz=True).date() for default in defaults)
    return one if one == other else PARTIAL
