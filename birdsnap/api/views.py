from types import SimpleNamespace
from typing import Any

from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.generics import GenericAPIView
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response

from birdsnap.api import answers
from birdsnap.api.queries import ListQuery, SeasonQuery
from birdsnap.pages.listing import list_species
from birdsnap.pages.pictures import birds_by_code
from birdsnap.pages.portrait import portrait_of
from fieldmarks.models import Comparison
from fieldmarks.queries import compare
from sightings.local import season_at
from species.models import Species

INVALID = OpenApiResponse(
    {"type": "object", "additionalProperties": {"type": "array", "items": {"type": "string"}}},
    "Messages for each field that is wrong.",
    [OpenApiExample("Half a place", {"lon": ["Required along with lat."]})],
)
MISSING = OpenApiResponse(
    {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]},
    "There is no such species or page.",
)


def _code_parameter(name: str, example: str) -> OpenApiParameter:
    return OpenApiParameter(
        name,
        location="path",
        description="An eBird species code.",
        examples=[OpenApiExample(example, example)],
    )


def _species(code: str) -> Species:
    if species := Species.objects.by_code([code]).get(code):
        return species
    raise NotFound(f"The guide has no species with the code “{code}”.")


class SpeciesPages(PageNumberPagination):
    page_size_query_param = "page_size"
    max_page_size = 1000


class SpeciesView(GenericAPIView[Any]):
    pagination_class: type[PageNumberPagination] | None = None

    def answer(self, instance: Any, many: bool = False, **context: Any) -> Any:
        context["origin"] = self.request.build_absolute_uri("/").rstrip("/")
        return self.get_serializer(instance, many=many, context=context).data


class SpeciesList(SpeciesView):
    serializer_class = answers.ListedSpeciesSerializer
    pagination_class = SpeciesPages

    @extend_schema(
        operation_id="species_list",
        summary="List or search species",
        parameters=[ListQuery],
        responses={200: serializer_class(many=True), 400: INVALID, 404: MISSING},
    )
    def get(self, request: Request) -> Response:
        """With `lat` and `lon`, only the species present there: on `date`, or at any season."""
        query = ListQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        asked = query.validated_data
        listing = list_species(
            set_slug=asked["set"],
            order=asked.get("order"),
            search=asked["q"],
            place=asked["place"],
            date=asked["date"],
            only_local=bool(asked["place"]),
        )
        page = birds_by_code(self.paginate_queryset(listing.codes) or []).values()
        return self.get_paginated_response(self.answer(page, many=True, local=listing.local))


class SpeciesDetail(SpeciesView):
    serializer_class = answers.SpeciesSerializer

    @extend_schema(
        summary="Get one species",
        parameters=[_code_parameter("code", "norcar")],
        responses={200: serializer_class, 404: MISSING},
    )
    def get(self, request: Request, code: str) -> Response:
        """The code of a species that was merged into another gives that other."""
        portrait = portrait_of(_species(code))
        bird = portrait.bird
        names = {**bird._asdict(), "genus": bird.genus, "url": bird.url, "picture": bird.picture}
        return Response(self.answer(SimpleNamespace(**names, **vars(portrait))))


class SpeciesSeason(SpeciesView):
    serializer_class = answers.SeasonSerializer

    @extend_schema(
        summary="Get a species' season at a place",
        parameters=[_code_parameter("code", "barswa"), SeasonQuery],
        responses={200: serializer_class, 400: INVALID, 404: MISSING},
    )
    def get(self, request: Request, code: str) -> Response:
        """`date` is today unless it is given."""
        species = _species(code)
        query = SeasonQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        asked = query.validated_data
        date = asked["date"] or timezone.localdate()
        return Response(self.answer(season_at(species, asked["lat"], asked["lon"], date)))


class SpeciesPair(SpeciesView):
    serializer_class = answers.PairSerializer

    @extend_schema(
        summary="Get the field marks that tell two species apart",
        parameters=[_code_parameter("code", "kenwar"), _code_parameter("other", "canwar")],
        responses={
            200: serializer_class,
            202: OpenApiResponse(serializer_class, "Being computed: ask again after Retry-After."),
            400: INVALID,
            404: MISSING,
        },
    )
    def get(self, request: Request, code: str, other: str) -> Response:
        """Every list of two holds the first species' value, then the other's."""
        first, second = _species(code), _species(other)
        if first == second:
            raise ValidationError({"other": ["Choose two different species."]})
        pair = compare(first, second)
        answer = self.answer(pair, sides=pair.sides)
        if pair.state == Comparison.State.COMPUTING:
            return Response(answer, status=202, headers={"Retry-After": "3"})
        return Response(answer)


@csrf_exempt
def unknown_address(request: HttpRequest) -> JsonResponse:
    """Such as one with a malformed code or id, which would otherwise get the site's HTML page."""
    return JsonResponse({"detail": "The API has nothing at this address."}, status=404)
