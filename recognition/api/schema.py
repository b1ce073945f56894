"""The shape of the answers, for the OpenAPI document. ``recognition.describe`` builds them."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework import serializers
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from ml_core.geometry import PARTS
from recognition.models import Licence, Status


class OwnerToken(BaseAuthentication):
    """Puts the token in the docs. It signs nobody in: each view checks it against one row."""

    def authenticate(self, request: Request) -> None:
        return None


class OwnerTokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = OwnerToken
    name = "ownerToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        description = "The `owner_token` that came with the identification."
        return {"type": "http", "scheme": "bearer", "description": description}


def _numbers(count: int, **options: Any) -> serializers.ListField:
    number = serializers.FloatField()
    return serializers.ListField(child=number, min_length=count, max_length=count, **options)


class ResultSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(help_text="The eBird code, such as `norcar`.")
    common_name = serializers.CharField()
    scientific_name = serializers.CharField()
    probability = serializers.FloatField(help_text="From the photo, the place and the date.")
    photo_probability = serializers.FloatField(help_text="From the photo alone.")
    rare_here = serializers.BooleanField(help_text="Seldom reported at this place and date.")
    range_known = serializers.BooleanField(help_text="False if the guide has no range for it.")
    training_photos = serializers.IntegerField(help_text="How many photos it was learned from.")


class SpeciesGroupSerializer(serializers.Serializer[Any]):
    rank = serializers.ChoiceField(["pair", "genus", "family"])
    name = serializers.CharField()
    probability = serializers.FloatField()


class ThinRelativeSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    common_name = serializers.CharField()
    training_photos = serializers.IntegerField()


class UploadedPhotoSerializer(serializers.Serializer[Any]):
    width = serializers.IntegerField()
    height = serializers.IntegerField()
    picture = serializers.URLField(help_text="An upright JPEG without metadata, up to 2048 px.")
    thumbnail = serializers.URLField(help_text="The same, up to 360 px.")


class IdentificationSerializer(serializers.Serializer[Any]):
    """Coordinates are pixels of the upright, full-size first photo. What is unknown is null."""

    id = serializers.UUIDField()
    url = serializers.URLField()
    page_url = serializers.URLField(help_text="The answer as a web page.")
    status = serializers.ChoiceField(Status.values)
    error = serializers.CharField(allow_null=True, help_text="Why it failed.")
    verdict = serializers.ChoiceField(["confident", "unsure", "no_bird"], allow_null=True)
    results = ResultSerializer(many=True, help_text="The likeliest species first.")
    group = SpeciesGroupSerializer(
        allow_null=True, help_text="Given when the species is in doubt but its group is not."
    )
    thin_relatives = ThinRelativeSerializer(
        many=True, help_text="Close relatives that the guide has too few photos to name well."
    )
    width = serializers.IntegerField()
    height = serializers.IntegerField()
    box = _numbers(4, allow_null=True, help_text="The bird that was named: x, y, width, height.")
    parts = serializers.DictField(
        child=_numbers(2), allow_null=True, help_text=f"Those visible of: {', '.join(PARTS)}."
    )
    other_birds = serializers.ListField(
        child=_numbers(4), help_text="Boxes of other birds. Set `eye` inside one to name it."
    )
    date = serializers.DateField(allow_null=True)
    latitude = serializers.FloatField(allow_null=True, help_text="Null but for the owner.")
    longitude = serializers.FloatField(allow_null=True, help_text="Null but for the owner.")
    use_place = serializers.BooleanField()
    place_used = serializers.BooleanField(help_text="Whether the place weighed on the results.")
    outside_mapped_area = serializers.BooleanField(help_text="If so, the photo alone decided.")
    eye = _numbers(2, allow_null=True)
    tail = _numbers(2, allow_null=True)
    photos = UploadedPhotoSerializer(many=True)
    confirmed_species = serializers.CharField(allow_null=True, help_text="The owner's own answer.")
    licence = serializers.ChoiceField(Licence.choices, allow_null=True)
    photographer = serializers.CharField(allow_null=True)
    release = serializers.CharField(allow_null=True, help_text="The model that answered.")
    is_owner = serializers.BooleanField()
    created = serializers.DateTimeField()
    expires = serializers.DateTimeField(
        allow_null=True, help_text="When it is deleted. Null while an offered photo awaits review."
    )


class NewIdentificationSerializer(IdentificationSerializer):
    owner_token = serializers.CharField(
        help_text="Given only this once. Send it as `Authorization: Bearer <owner_token>`."
    )


class RefusalSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()


def _refusal(description: str) -> OpenApiResponse:
    return OpenApiResponse(RefusalSerializer, description)


_MESSAGES = {"oneOf": [{"type": "array", "items": {"type": "string"}}, {"type": "string"}]}
INVALID = {
    400: OpenApiResponse(
        {"type": "object", "additionalProperties": _MESSAGES}, "Messages, keyed by field."
    )
}
NOT_FOUND = {404: _refusal("It never existed, was deleted or has expired.")}
NOT_OWNER = {403: _refusal("Only its owner may do this.")}
WRONG_TYPE = {415: _refusal("The body is not of a type that this request takes.")}
BUSY = {
    429: _refusal("This client has sent too many photos this minute."),
    503: _refusal("The queue is full, or the database is not answering."),
}
NO_ROOM = {413: _refusal("The request is too large."), 507: _refusal("The site's disk is full.")}
RETRY_AFTER = OpenApiParameter(
    "Retry-After", int, "header", description="Seconds to wait.", response=[429, 503, 507]
)
