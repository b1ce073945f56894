"""The bar chart of a species' year at a place."""

import datetime
from typing import Any

from django.utils.html import format_html_join

from ml_core.ranges import week_of
from sightings.local import season_at
from sightings.weeks import MONTHS, WEEK_NAMES
from species.models import Species

HEIGHT = 100
STEP = 10
LEAST_TOP = 0.001
"""The scale never magnifies more than this, so that a vagrant does not look common."""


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
    scale = HEIGHT / max(peak, LEAST_TOP)
    weeks = list(zip(WEEK_NAMES, map(one_in, season.frequency), season.present, strict=True))
    # A template's loops take several times as long as these.
    bars = format_html_join(
        "",
        '<path class="{}" d="M{} {}h8v-{}h-8z"><title>{}: {}</title></path>',
        (
            ("year-present" if present else "", week * STEP + 1, HEIGHT, height, name, often)
            for week, (name, often, present) in enumerate(weeks)
            if (height := round(scale * season.frequency[week], 1))
        ),
    )
    rows = format_html_join(
        "",
        '<tr><th scope="row">{}</th><td>{}</td><td>{}</td></tr>',
        ((name, often, "yes" if present else "no") for name, often, present in weeks),
    )
    return {
        "species": species,
        "season": season,
        "place": f"{abs(latitude):.1f}° {'NS'[latitude < 0]}, "
        f"{abs(longitude):.1f}° {'EW'[longitude < 0]}",
        "bars": bars,
        "peak": one_in(peak) if season.pattern != "absent" else "",
        "rows": rows,
        "chosen": week_of(date) * STEP + STEP // 2 if date else None,
        "months": MONTHS,
    }
