"""The bar chart of a species' year at a place."""

import datetime
from typing import Any, NamedTuple

from ml_core.ranges import week_of
from sightings.local import season_at
from sightings.weeks import MONTHS, WEEK_NAMES
from species.models import Species

HEIGHT = 100
STEP = 10
LEAST_TOP = 0.001
"""The scale never magnifies more than this, so that a vagrant does not look common."""


class Bar(NamedTuple):
    week: str
    frequency: str
    present: bool
    x: int
    y: float
    height: float


def one_in(frequency: float) -> str:
    """Such as “1 in 250”."""
    if frequency < 1e-5:
        return "almost none"
    return f"1 in {max(float(f'{1 / frequency:.2g}'), 1):,.0f}"


def year_chart(
    species: Species, latitude: float | None, longitude: float | None, date: datetime.date | None
) -> dict[str, Any]:
    """The context of ``sightings/year.html``."""
    if latitude is None or longitude is None:
        return {"species": species}
    season = season_at(species, latitude, longitude, date)
    peak = max(season.frequency)
    heights = [round(HEIGHT * value / max(peak, LEAST_TOP), 1) for value in season.frequency]
    bars = [
        Bar(WEEK_NAMES[week], one_in(value), present, week * STEP + 1, HEIGHT - height, height)
        for week, (value, present, height) in enumerate(
            zip(season.frequency, season.present, heights, strict=True)
        )
    ]
    return {
        "species": species,
        "season": season,
        "place": f"{abs(latitude):.1f}° {'NS'[latitude < 0]}, "
        f"{abs(longitude):.1f}° {'EW'[longitude < 0]}",
        "bars": bars,
        "peak": one_in(peak) if season.pattern != "absent" else "",
        "chosen": bars[week_of(date)] if date else None,
        "months": MONTHS,
    }
