"""The JSON that the species endpoints answer with."""

from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    FloatField,
    IntegerField,
    ListField,
)

from birdsnap.pages.wording import STATUSES
from fieldmarks.models import Comparison, FieldMark, Plate
from fieldmarks.queries import MarkView
from ml_core.colours import COLOUR_WORDS
from ml_core.geometry import PARTS

Serializer = serializers.Serializer[Any]


@extend_schema_field(OpenApiTypes.URI)
class Address(CharField):
    """One of the site's own paths, given in full."""

    def to_representation(self, value: str) -> str:
        return f"{self.context['origin']}{value}"


class Text(CharField):
    """Null where nothing is known."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_null=True, **options)

    def to_representation(self, value: str) -> Any:
        return value or None


class LeadPictureSerializer(Serializer):
    kind = CharField(help_text="`photo`, `plate`, or `none` for a placeholder.")
    url = Address()


class SpeciesNameSerializer(Serializer):
    code = CharField(help_text="The eBird code, such as `norcar`.")
    common_name = CharField()
    scientific_name = CharField()


class SpeciesBasicsSerializer(SpeciesNameSerializer):
    slug = CharField()
    banding_code = Text(help_text="The four-letter code.")
    order = CharField()
    family = CharField()
    family_common = Text()
    subfamily = Text()
    genus = CharField()
    page_url = Address(source="url")
    picture = LeadPictureSerializer()


class ListedSpeciesSerializer(SpeciesBasicsSerializer):
    frequency = serializers.SerializerMethodField(
        help_text="Its share of the sightings at the place and date. Null without a place."
    )
    status = serializers.SerializerMethodField(
        help_text="`present`, `arriving`, `departing` or `migrating`. Null without a place."
    )

    def get_frequency(self, bird: Any) -> float | None:
        return getattr(self.context["local"].get(bird.code), "frequency", None)

    def get_status(self, bird: Any) -> str | None:
        return getattr(self.context["local"].get(bird.code), "status", None)


class SimilarSpeciesSerializer(Serializer):
    code = CharField(source="other.code")
    common_name = CharField(source="other.common_name")
    scientific_name = CharField(source="other.scientific_name")
    distance = FloatField(
        allow_null=True,
        help_text="How unlike the two look; 1 is typical of any two. Null for a relative that "
        "stands in where photos are lacking.",
    )


class PlateSerializer(Serializer):
    kind = ChoiceField(Plate.Kind.values, help_text="A sketch or an outline borrows its shape.")
    url = Address(source="get_absolute_url", help_text="A transparent WebP, facing left.")
    width = IntegerField()
    height = IntegerField()
    plumage = Text()
    caption = CharField()
    parts = serializers.DictField(child=ListField(child=FloatField()), help_text="x and y of each.")


class PhotoSerializer(Serializer):
    url = Address(source="get_absolute_url")
    thumbnail_url = Address()
    sex = Text()
    age = Text()
    plumage = Text()
    caption = Text()
    credit = Text(help_text="Show it with the photo.")
    licence = Text()
    link = Text()


class RecordingSerializer(Serializer):
    url = Address(source="get_absolute_url")
    kind = Text(help_text="Such as `song` or `call`.")
    credit = Text()
    licence = Text()
    link = Text()


class DescriptionSerializer(Serializer):
    text = CharField()
    composed = BooleanField(help_text="Put together from measurements, not written by a person.")
    credit = Text()
    licence = Text()
    link = Text()


class SpeciesSerializer(SpeciesBasicsSerializer):
    former_names = ListField(child=CharField())
    description = DescriptionSerializer()
    similar = SimilarSpeciesSerializer(many=True, help_text="Its look-alikes, nearest first.")
    plates = PlateSerializer(many=True)
    photos = PhotoSerializer(many=True, help_text="Up to twelve, the lead first.")
    recordings = RecordingSerializer(many=True)


class SeasonSerializer(Serializer):
    pattern = ChoiceField(["absent", "resident", "seasonal", "passage"])
    status = ChoiceField(list(STATUSES), help_text="On the date.")
    frequency = ListField(
        child=FloatField(), help_text="Its share of sightings in each of 48 weeks, four a month."
    )
    present = ListField(child=BooleanField(), help_text="For the same weeks.")
    text = CharField(source="words", help_text="The season in words.")
    known = BooleanField(
        help_text="False where there is no range data: `absent` then says nothing."
    )


class EllipseSerializer(Serializer):
    cx = FloatField()
    cy = FloatField()
    rx = FloatField()
    ry = FloatField()
    angle = FloatField(help_text="Degrees clockwise, as in SVG.")


class MarkSerializer(Serializer):
    part = ChoiceField(PARTS)
    kind = ChoiceField(FieldMark.Kind.values)
    text = CharField()
    colors = serializers.SerializerMethodField(
        help_text="Each species' colour. Null for a pattern."
    )
    swatches = ListField(child=CharField(), help_text="The measured colours, as `#rrggbb`.")
    held = FloatField(help_text="The share of photos that it got right without learning from them.")
    approved = BooleanField(help_text="By a curator. Otherwise it is only computed.")
    ellipses = serializers.SerializerMethodField(
        help_text="Where it lies on each species' `plate`, in pixels. Null where it is hidden."
    )

    @extend_schema_field(ListField(child=ChoiceField(COLOUR_WORDS), allow_null=True))
    def get_colors(self, mark: MarkView) -> list[str] | None:
        return mark.colors or None

    @extend_schema_field(ListField(child=EllipseSerializer(allow_null=True)))
    def get_ellipses(self, mark: MarkView) -> list[dict[str, float] | None]:
        plates = [side.plate for side in self.context["sides"]]
        ellipses = [mark.ellipse_on(plate.parts) if plate else None for plate in plates]
        return [ellipse._asdict() if ellipse else None for ellipse in ellipses]


class ComparedSpeciesSerializer(Serializer):
    code = CharField(source="species.code")
    common_name = CharField(source="species.common_name")
    plumage = Text(help_text="The plumage that the marks describe, where it has a name.")
    one_of_several = BooleanField(help_text="It has other plumages, in which the marks may fail.")
    plate = PlateSerializer(allow_null=True)


class NoteSerializer(Serializer):
    topic = CharField()
    text = CharField()


class PairSerializer(Serializer):
    state = ChoiceField(Comparison.State.values, help_text="Only `ready` has marks.")
    species = ComparedSpeciesSerializer(many=True, source="sides")
    marks = MarkSerializer(many=True, help_text="The best first.")
    notes = NoteSerializer(many=True, help_text="By curators, on what photos do not show.")
