"""The fields that an upload and a change may carry, checked alike for the page and the API."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from ml_core.geometry import Point
from ml_core.imaging import UnreadablePhoto
from ml_core.recogniser.answer import Clicks
from recognition.headers import HeaderReader, Headers
from recognition.models import Identification, Licence
from recognition.question import MAX_PHOTOS, clicks_outside, parse_point
from species.models import Species
from species.names import site_names

_OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}
_NO_PHOTO = "Choose a photo."
_header_reader = HeaderReader()


@dataclass(frozen=True)
class ReceivedPhoto:
    file: UploadedFile[bytes]
    headers: Headers


def _documented_as(**schema: str) -> Any:
    """With a blank example, or the docs' "Try it out" form would fill in a made-up value."""
    return extend_schema_field(schema | {"example": ""})


@_documented_as(type="string", format="date")
class DayField(serializers.DateField):
    pass


@_documented_as(type="string")
class PointField(serializers.Field[Point, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Point:
        try:
            return parse_point(",".join(map(str, data)) if isinstance(data, list) else str(data))
        except ValueError as error:
            raise ValidationError(str(error)) from None


@_documented_as(type="number")
class DegreesField(serializers.FloatField):
    def __init__(self, limit: int, **options: Any) -> None:
        super().__init__(min_value=-limit, max_value=limit, **options)

    def to_internal_value(self, data: Any) -> float:
        degrees = super().to_internal_value(data)
        if math.isnan(degrees):
            self.fail("invalid")
        return degrees


class QuestionSerializer(serializers.Serializer[Identification]):
    date = DayField(**_OPTIONAL, help_text="The day on which the photo was taken.")
    latitude = DegreesField(90, **_OPTIONAL, help_text="Degrees north. Give it with `longitude`.")
    longitude = DegreesField(180, **_OPTIONAL, help_text="Degrees east; negative in the Americas.")
    use_place = serializers.BooleanField(
        default=True, help_text="False judges by the photo alone, even if the place is known."
    )
    eye = PointField(
        **_OPTIONAL, help_text="`X,Y` in pixels of the upright first photo. It chooses the bird."
    )
    tail = PointField(**_OPTIONAL, help_text="`X,Y` of the tip of the tail.")

    def check_question(self, fields: dict[str, Any], width: int, height: int) -> None:
        latitude, longitude = (self.after(fields, name) for name in ("latitude", "longitude"))
        if (latitude is None) != (longitude is None):
            missing = "latitude" if latitude is None else "longitude"
            raise ValidationError({missing: "Give both latitude and longitude, or neither."})
        if misses := clicks_outside(Clicks(fields.get("eye"), fields.get("tail")), width, height):
            raise ValidationError(misses)

    def after(self, fields: dict[str, Any], name: str) -> Any:
        """A field's value once these changes are made."""
        return fields.get(name, getattr(self.instance, name, None))


class UploadSerializer(QuestionSerializer):
    photo = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        allow_empty=False,
        max_length=MAX_PHOTOS,
        error_messages={
            "required": _NO_PHOTO,
            "empty": _NO_PHOTO,
            "max_length": f"Send at most {MAX_PHOTOS} photos of one bird.",
        },
        help_text="JPEG, HEIC, AVIF, WebP, PNG, TIFF or camera RAW. Repeat the field to send "
        "several photos of one bird. A date or place that you leave out is read from them.",
    )

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        return {"photo": fields.pop("photo")} | fields

    def to_internal_value(self, data: Any) -> Any:
        # Left to the list's own field, this error would be keyed by position, unlike any other.
        # A request with no body arrives as a plain, empty dict.
        if not data or not all(isinstance(file, UploadedFile) for file in data.getlist("photo")):
            raise ValidationError({"photo": [_NO_PHOTO]})
        return super().to_internal_value(data)

    def validate_photo(self, files: list[UploadedFile[bytes]]) -> list[ReceivedPhoto]:
        received = []
        for number, file in enumerate(files, 1):
            on_disk = isinstance(file, TemporaryUploadedFile) and file.temporary_file_path()
            try:
                headers = _header_reader.read(Path(on_disk) if on_disk else file.read())
            except UnreadablePhoto as error:
                which = f"Photo {number}: " if len(files) > 1 else ""
                raise ValidationError(f"{which}{error}") from None
            received.append(ReceivedPhoto(file, headers))
        return received

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        first = attrs["photo"][0].headers
        self.check_question(attrs, first.width, first.height)
        return attrs


class ChangeSerializer(QuestionSerializer):
    instance: Identification

    confirmed_species = serializers.CharField(
        **_OPTIONAL,
        allow_blank=True,
        max_length=140,
        help_text="The eBird code or the name of the species that it really is. If that is not "
        "the first result, the site's curators see the photo, though never its place.",
    )
    licence = serializers.ChoiceField(
        Licence.choices,
        **_OPTIONAL,
        help_text="Offers the photo to the guide on these terms. Needs `confirmed_species`.",
    )
    photographer = serializers.CharField(
        **_OPTIONAL, allow_blank=True, max_length=100, help_text="The name to credit."
    )

    def validate_confirmed_species(self, label: str | None) -> Species | None:
        if not label:
            return None
        if species := Species.objects.by_code([label]).get(label):
            return species
        if code := site_names().resolve(label):
            return Species.objects.get(code=code)
        raise ValidationError("The guide has no species with that name or code.")

    def validate_licence(self, licence: str | None) -> str:
        return licence or ""

    def validate_photographer(self, name: str | None) -> str:
        return name or ""

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        first = self.instance.uploads.get(position=0)
        self.check_question(attrs, first.width, first.height)
        if attrs.get("licence") and not self.after(attrs, "confirmed_species"):
            raise ValidationError({"confirmed_species": "Say which species the photo shows."})
        needs_credit = self.after(attrs, "licence") not in ("", Licence.CC0)
        if needs_credit and not self.after(attrs, "photographer"):
            raise ValidationError({"photographer": "This licence needs a name to credit."})
        return attrs
