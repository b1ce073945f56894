"""Stored identifications as JSON, showing each reader only what is theirs to see."""

from collections.abc import Sequence

from django.db.models import prefetch_related_objects
from django.http import HttpRequest
from django.urls import reverse

from recognition.files import PICTURE_SIDES
from recognition.identify import Json, Outcome, report
from recognition.models import Identification
from recognition.ownership import is_owner
from species.models import Species

_FOR_THE_OWNER = ("latitude", "longitude", "licence", "photographer")


class Describer:
    """Describes any of the given identifications, in a fixed number of queries."""

    def __init__(self, request: HttpRequest, identifications: Sequence[Identification]) -> None:
        self._request = request
        prefetch_related_objects(identifications, "uploads", "confirmed_species")
        answers = (row.answer for row in identifications if row.answer)
        codes = (result["code"] for answer in answers for result in answer["results"])
        self._species = Species.objects.by_code(codes)
        self.species = {species.code: species for species in self._species.values()}

    def __call__(self, row: Identification, *, owner: bool = False) -> Json:
        owner = owner or is_owner(self._request, row)
        address = self._request.build_absolute_uri
        uploads = list(row.uploads.all())
        size = (uploads[0].width, uploads[0].height) if uploads else None
        described = {
            "id": str(row.id),
            "url": address(reverse("api-identification", args=[row.id])),
            "page_url": address(row.get_absolute_url()),
            **report(Outcome(row.answer, row.error), row.question, size),
            "use_place": row.use_place,
            "eye": row.eye,
            "tail": row.tail,
            "photos": [
                {"width": upload.width, "height": upload.height}
                | {name: address(upload.url(name)) for name in PICTURE_SIDES}
                for upload in uploads
            ],
            "confirmed_species": row.confirmed_species.code if row.confirmed_species else None,
            "licence": row.licence or None,
            "photographer": row.photographer or None,
            "is_owner": owner,
            "created": row.created,
            "expires": row.expires,
        }
        described["results"] = self._under_current_names(described["results"])
        return described if owner else described | dict.fromkeys(_FOR_THE_OWNER)

    def _under_current_names(self, results: list[Json]) -> list[Json]:
        """An old answer follows renames, and species since merged pool their probabilities."""
        current: dict[str, Json] = {}
        for stored in results:
            result = dict(stored)
            if species := self._species.get(result["code"]):
                for name in ("code", "common_name", "scientific_name"):
                    result[name] = getattr(species, name)
            if (first := current.setdefault(result["code"], result)) is not result:
                for name in ("probability", "photo_probability"):
                    first[name] = min(round(first[name] + result[name], 6), 1)
        return sorted(current.values(), key=lambda result: -result["probability"])


def describe(request: HttpRequest, identification: Identification, *, owner: bool = False) -> Json:
    return Describer(request, [identification])(identification, owner=owner)
