"""Maps and charts for any page. Put ``{% range_maps_assets %}`` once in its head."""

import datetime
from typing import Any

from django import template
from django.http import QueryDict
from django.utils import timezone
from django.utils.html import format_html_join

from ml_core.ranges import week_of
from ml_core.ranges.projection import WHOLE_SHEET, project
from sightings import charts
from sightings.forms import MapQuery
from sightings.maps import maps_of
from sightings.maps.animation import DARKEST, PIXELS, RAMPS, least_fraction
from sightings.weeks import WEEK_NAMES
from species.models import Species

register = template.Library()

KINDS = {
    "breeding": "Breeding season",
    "winter": "Winter",
    "resident": "Year-round",
    "migration": "Migration",
}
# Other birds' ranges are cut at the shore, past which they are only the width of a cell.
SEA_ORDERS = {"Procellariiformes", "Phaethontiformes", "Suliformes", "Gaviiformes"}
SEA_FAMILIES = {"Alcidae", "Laridae", "Stercorariidae", "Anatidae", "Podicipedidae", "Pelecanidae"}


@register.inclusion_tag("sightings/assets.html")
def range_maps_assets() -> dict[str, Any]:
    return {}


@register.inclusion_tag("sightings/still_map.html", takes_context=True)
def still_map(context: template.Context, species: Species) -> dict[str, Any]:
    shown = _species_map(context, species)
    if maps := shown["maps"]:
        outlines = maps.drawing["outlines"]
        shown["kinds"] = [(kind, KINDS[kind], outlines[kind]) for kind in KINDS if kind in outlines]
        shown["regions"] = format_html_join(
            "",
            '<tr><th scope="row"><a href="?lat={5}&amp;lon={6}#year-{0}" rel="nofollow">{1}</a>'
            "</th><td>{2}</td><td>{3}</td><td>{4}</td></tr>",
            (
                (species.code, name, ", ".join(KINDS[kind] for kind in kinds).capitalize(), *rest)
                for name, kinds, *rest in maps.drawing["regions"]
            ),
        )
    return shown


@register.inclusion_tag("sightings/animated_map.html", takes_context=True)
def animated_map(context: template.Context, species: Species) -> dict[str, Any]:
    shown = _species_map(context, species)
    asked = shown["asked"]
    week = asked.get("week")
    if week is None:
        week = week_of(asked.get("date") or timezone.localdate())
    if (maps := shown["maps"]) and (top := maps.drawing["top_frequency"]):
        shown["scale"] = [charts.one_in(top * least_fraction(shade)) for shade in (1, DARKEST)]
    return shown | {
        "week": week,
        "week_name": WEEK_NAMES[week],
        "week_names": WEEK_NAMES,
        "pixels": PIXELS,
        "ramps": RAMPS,
        "kept": [(name, value) for name, value in _query(context).items() if name != "week"],
    }


@register.inclusion_tag("sightings/year_chart.html")
def year_chart(
    species: Species,
    latitude: float | None = None,
    longitude: float | None = None,
    date: datetime.date | None = None,
) -> dict[str, Any]:
    """A click on any species' map of the page moves the chart to that place."""
    asked = _valid({"lat": latitude, "lon": longitude, "date": date})
    chart = charts.year_chart(species, asked.get("lat"), asked.get("lon"), asked.get("date"))
    return chart | {"date": asked.get("date")}


@register.inclusion_tag("sightings/place_picker.html", takes_context=True)
def place_picker(
    context: template.Context, latitude_input: str = "", longitude_input: str = ""
) -> dict[str, Any]:
    """A click fills the inputs with these ids, and fires a bubbling ``place-chosen`` event."""
    return {
        "frame": WHOLE_SHEET,
        "marker": _marker(context),
        "latitude_input": latitude_input,
        "longitude_input": longitude_input,
    }


def _species_map(context: template.Context, species: Species) -> dict[str, Any]:
    maps, asked = maps_of(species), _valid(_query(context))
    return {
        "species": species,
        "maps": maps,
        "frame": maps and maps.frame,
        "at_sea": species.order in SEA_ORDERS or species.family in SEA_FAMILIES,
        "asked": asked,
        "marker": _marker(context),
    }


def _query(context: template.Context) -> QueryDict:
    return request.GET if (request := context.get("request")) else QueryDict()


def _valid(values: QueryDict | dict[str, Any]) -> dict[str, Any]:
    """Those of the values that make sense. It is for the page to complain of the others."""
    query = MapQuery(values)
    query.is_valid()
    return query.cleaned_data


def _marker(context: template.Context) -> list[float] | None:
    """At the place in the address, or else at the page's ``here.place``."""
    asked = _valid(_query(context))
    place = getattr(context.get("here"), "place", None)
    if "lat" in asked and "lon" in asked:
        place = asked["lat"], asked["lon"]
    return [round(float(unit), 1) for unit in project(*place)] if place else None
