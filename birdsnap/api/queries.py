"""The query strings that the species endpoints accept."""

from typing import Any

from rest_framework import serializers

from birdsnap.pages.listing import EVERY_SPECIES, HERE, ORDERS
from birdsnap.pages.place import PlaceQuery
from species.models import SpeciesSet


class ListQuery(PlaceQuery):
    q = serializers.CharField(
        default="",
        allow_blank=True,
        help_text="A common, scientific or former name, part of one, or a code. Forgives typos.",
    )
    set = serializers.CharField(
        default=EVERY_SPECIES,
        help_text="`all`, `here`, or one of the site's sets: `eastern`, `western`, `backyard`.",
    )
    order = serializers.ChoiceField(
        list(ORDERS.items()),
        required=False,
        help_text="By default: best match for `q`, else frequency at a place, else taxonomic.",
    )

    def validate_set(self, slug: str) -> str:
        known = [EVERY_SPECIES, HERE]
        if slug not in known:
            known += SpeciesSet.objects.values_list("slug", flat=True)
        if slug not in known:
            raise serializers.ValidationError(f"Choose one of: {', '.join(known)}.")
        return slug

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs = super().validate(attrs)
        for field, value in (("set", HERE), ("order", "frequency")):
            if attrs.get(field) == value and not attrs["place"]:
                raise serializers.ValidationError({field: f"“{value}” needs lat and lon."})
        if attrs["place"] and not attrs["q"]:
            attrs.setdefault("order", "frequency")
        return attrs


class SeasonQuery(PlaceQuery):
    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        fields["lat"].required = fields["lon"].required = True
        return fields
