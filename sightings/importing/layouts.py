"""The formats that we read, each known by its header.

Columns are named in small letters without spaces or punctuation. In the SQL here, ``{name}`` is the
column of that name and ``{a|b}`` the first of two that the file has; one that it lacks is NULL.
The functions are the macros of ``staging.py``.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

type DateOrder = Literal["mdy", "dmy"]

ABSENT = "absent"
CAPTIVE = "captive, domestic or escaped"
UNCONFIRMED = "unconfirmed"
IMPRECISE = "place too imprecise"
MOST_METRES = 50_000

_YEAR_MONTH_DAY = "nullif(concat_ws('-', whole({year}), whole({month}), whole({day})), '')"


@dataclass(frozen=True)
class Layout:
    name: str
    needs: tuple[str, ...]
    date: str
    scientific_name: str = "{scientificname}"
    common_name: str = "{commonname}"
    latitude: str = "{latitude}"
    longitude: str = "{longitude}"
    checklist: str = "NULL"
    """Rows with the same value, if it is not NULL, count once a species."""
    skips: dict[str, str] = field(default_factory=dict)
    """When to skip a row, by reason."""
    raw_tabs: bool = False
    """Whether quotation marks are ordinary characters when the file is separated by tabs."""
    general: bool = False
    """Whether its observers report any bird that they find."""
    credit: str = ""


_EBIRD_EVENT = ("samplingeventidentifier", "latitude", "longitude", "observationdate")
_EBIRD_CHECKLIST = "coalesce(filled({groupidentifier}), filled({samplingeventidentifier}))"

EBD = Layout(
    "eBird Basic Dataset",
    needs=(*_EBIRD_EVENT, "scientificname"),
    date="{observationdate}",
    checklist=_EBIRD_CHECKLIST,
    skips={
        UNCONFIRMED: "is_false({approved})",
        ABSENT: "is_false({observationcount})",
        # Feral pigeons are the one wild bird that eBird files as domestic.
        CAPTIVE: "word({exoticcode}) = 'x' "
        "OR word({category}) = 'domestic' AND word({scientificname}) <> 'columba livia'",
    },
    raw_tabs=True,
    general=True,
    credit="eBird, Cornell Lab of Ornithology",
)
SAMPLING = Layout(
    "eBird sampling events",
    needs=(*_EBIRD_EVENT, "allspeciesreported"),
    date="{observationdate}",
    checklist=_EBIRD_CHECKLIST,
    skips={"incomplete": "NOT is_true({allspeciesreported})"},
    raw_tabs=True,
)
MY_EBIRD = Layout(
    "MyEBirdData",
    needs=("submissionid", "scientificname", "latitude", "longitude", "date"),
    date="{date}",
    checklist="filled({submissionid})",
    skips={ABSENT: "is_false({count})"},
    general=True,
)
GBIF = Layout(
    "GBIF download",
    needs=("gbifid", "species", "decimallatitude", "decimallongitude", "year|eventdate"),
    # eventDate says 1 January where only the year is known; the three fields do not.
    date=f"coalesce({_YEAR_MONTH_DAY}, {{eventdate}})",
    scientific_name="coalesce({species}, {genus} || ' sp.')",
    common_name="NULL",
    latitude="{decimallatitude}",
    longitude="{decimallongitude}",
    checklist="filled({gbifid})",
    skips={
        ABSENT: "is_false({occurrencestatus}) OR is_false({individualcount})",
        CAPTIVE: "word({basisofrecord}) = 'living_specimen' "
        "OR word({degreeofestablishment}) IN ('captive', 'cultivated', 'managed')",
        "fossil": "word({basisofrecord}) = 'fossil_specimen'",
        IMPRECISE: f"number({{coordinateuncertaintyinmeters}}) > {MOST_METRES}",
    },
    raw_tabs=True,
    credit="GBIF.org",
)
INATURALIST = Layout(
    "iNaturalist export",
    needs=("observedon", "scientificname", "latitude", "longitude"),
    date="{observedon}",
    common_name="NULL",  # Plants and insects share names with birds.
    checklist="filled({id|uuid})",
    skips={
        CAPTIVE: "is_true({captivecultivated})",
        UNCONFIRMED: "word({qualitygrade}) NOT IN ('research', '')",
        IMPRECISE: f"number({{positionalaccuracy}}) > {MOST_METRES}",
    },
    credit="iNaturalist",
)

_SCIENTIFIC = "scientificname|latinname|species|speciesname|speciescode|taxon"
_COMMON = "commonname|englishname|bird|name|code"
_LATITUDE = "latitude|lat|decimallatitude"
_LONGITUDE = "longitude|lon|long|lng|decimallongitude"
_DATE = "date|observationdate|eventdate|observedon|datetime"
PLAIN = Layout(
    "plain table",
    needs=(f"{_SCIENTIFIC}|{_COMMON}", _LATITUDE, _LONGITUDE, f"{_DATE}|day"),
    date=f"coalesce({{{_DATE}}}, {_YEAR_MONTH_DAY})",
    scientific_name=f"{{{_SCIENTIFIC}}}",
    common_name=f"{{{_COMMON}}}",
    latitude=f"{{{_LATITUDE}}}",
    longitude=f"{{{_LONGITUDE}}}",
    # People reuse such numbers from one day or place to the next.
    checklist="filled({checklist|checklistid|survey|surveyid}) || concat(' ', day, ' ', y, ' ', x)",
    skips={
        ABSENT: "is_false({count|howmany|individualcount|observationcount|number}) "
        "OR is_false({occurrencestatus|present|presence|speciesobserved})"
    },
)

LAYOUTS = (EBD, MY_EBIRD, GBIF, INATURALIST, PLAIN, SAMPLING)


def column_name(heading: str) -> str:
    return re.sub(r"\(.*\)|[^a-z0-9]", "", heading.lower())


def lacking(layout: Layout, columns: Sequence[str]) -> list[str]:
    """The first name of each needed column that is not there."""
    choices = (need.split("|") for need in layout.needs)
    return [names[0] for names in choices if not set(names) & set(columns)]


def bind(sql: str, columns: Sequence[str]) -> str:
    """Columns are read as c0, c1 and so on, so no text from a file is ever part of a query."""

    def column(names: re.Match[str]) -> str:
        found = [columns.index(name) for name in names[1].split("|") if name in columns]
        return f"c{found[0]}" if found else "NULL::VARCHAR"

    return re.sub(r"\{([a-z|]+)\}", column, sql)
