"""Tags that bring the rest of the guide to the pages of ``recognition``, which cannot import it."""

import datetime
from typing import Any

from django import template

from birdsnap.pages import wording
from birdsnap.pages.answer import title_of, view_of
from birdsnap.pages.place import Place, remembered_place
from fieldmarks.models import Plate
from recognition.wording import group_in_words
from species.models import Species

register = template.Library()

SAMPLE_SPECIES = ("norcar", "blujay", "amegfi", "cedwax", "mallar3", "paibun")

register.filter(wording.percent)
register.filter(group_in_words)
register.simple_tag(remembered_place)
register.simple_tag(view_of, name="answer_view")


@register.simple_tag
def sample_plates() -> list[Plate]:
    plates = Plate.objects.filter(species__code__in=SAMPLE_SPECIES, kind=Plate.Kind.COMPOSITE)
    return list(plates.select_related("species").distinct("species_id"))


@register.filter
def with_titles(identifications: list[dict[str, Any]]) -> list[tuple[dict[str, Any], str]]:
    confirmed = Species.objects.by_code(
        filter(None, (one["confirmed_species"] for one in identifications))
    )
    return [
        (one, title_of(one, confirmed.get(one["confirmed_species"]))) for one in identifications
    ]


@register.filter
def place_of(identification: dict[str, Any]) -> Place | None:
    latitude, longitude = identification.get("latitude"), identification.get("longitude")
    return None if latitude is None or longitude is None else Place(latitude, longitude)


@register.filter
def from_iso(text: str) -> datetime.date:
    return datetime.date.fromisoformat(text)
