"""The reader's "here and now": from the address, or else the place last chosen, and today."""

import datetime
import math
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.http import HttpRequest, QueryDict
from django.utils import timezone
from rest_framework import serializers

from birdsnap.pages.gazetteer.towns import nearest_town
from recognition.inputs import DegreesField

PLACE_COOKIE = "place"


class Place(NamedTuple):
    latitude: float
    longitude: float

    @property
    def name(self) -> str:
        """Such as “Boston, Massachusetts”, “near Nome, Alaska” or “30.00° N, 60.00° W”."""
        town = nearest_town(round(self.latitude, 2), round(self.longitude, 2))
        if town is None:
            north = f"{abs(self.latitude):.2f}° {'S' if self.latitude < 0 else 'N'}"
            return f"{north}, {abs(self.longitude):.2f}° {'W' if self.longitude < 0 else 'E'}"
        in_town = math.dist(self, (town.latitude, town.longitude)) < 0.05
        return town.name if in_town else f"near {town.name}"

    @property
    def phrase(self) -> str:
        """The name as it follows a verb: “in Boston, Massachusetts”."""
        name = self.name
        if name.startswith("near "):
            return name
        return f"at {name}" if "°" in name else f"in {name}"

    @property
    def parameters(self) -> dict[str, str]:
        return {"lat": str(self.latitude), "lon": str(self.longitude)}


class PlaceQuery(serializers.Serializer[Any]):
    lat = DegreesField(90, required=False, help_text="Degrees north.")
    lon = DegreesField(180, required=False, help_text="Degrees east; negative in the Americas.")
    date = serializers.DateField(required=False, help_text="Only the time of year matters.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for given, partner in (("lat", "lon"), ("lon", "lat")):
            if given in attrs and partner not in attrs:
                raise serializers.ValidationError({partner: f"Required along with {given}."})
        place = Place(attrs["lat"], attrs["lon"]) if "lat" in attrs else None
        return {"date": None, **attrs, "place": place}


@dataclass(frozen=True)
class HereAndNow:
    place: Place | None
    date: datetime.date
    chosen_date: datetime.date | None
    query: str
    """What links to other pages must carry, with its “?”; empty when the address gave nothing."""
    misread: bool
    """The address holds a place or a date that is not one, which was ignored."""


def here_and_now(request: HttpRequest) -> HereAndNow:
    asked = PlaceQuery(data=request.GET)
    misread = not asked.is_valid()
    place, date = asked.validated_data.get("place"), asked.validated_data.get("date")
    carried = (place.parameters if place else {}) | ({"date": date.isoformat()} if date else {})
    return HereAndNow(
        place=place or remembered_place(request),
        date=date or timezone.localdate(),
        chosen_date=date,
        query=f"?{urlencode(carried)}" if carried else "",
        misread=misread,
    )


def remembered_place(request: HttpRequest) -> Place | None:
    if PLACE_COOKIE not in request.COOKIES:
        return None
    remembered = PlaceQuery(data=QueryDict(request.COOKIES[PLACE_COOKIE]))
    return remembered.validated_data["place"] if remembered.is_valid() else None
