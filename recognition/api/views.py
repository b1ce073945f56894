import uuid
from typing import Any

from django.http import Http404
from django.utils.decorators import method_decorator
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from recognition import intake
from recognition.admission import admit_upload, refusing_on_faults
from recognition.api import schema
from recognition.describe import describe
from recognition.inputs import ChangeSerializer, UploadSerializer
from recognition.models import Identification
from recognition.ownership import browser_secret, is_owner, new_secret, remember_browser
from recognition.privacy import private
from recognition.waiting import wait_for_answer


class WaitSerializer(serializers.Serializer[Any]):
    wait = serializers.IntegerField(
        min_value=0,
        max_value=10,
        default=0,
        help_text="Hold the request up to this many seconds while the status is `pending`. "
        "A busy site answers at once, so pause before asking again.",
    )


@method_decorator(private, name="dispatch")
class IdentificationsView(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="identify",
        summary="Send a photo",
        request=UploadSerializer,
        parameters=[schema.RETRY_AFTER],
        responses={
            202: schema.NewIdentificationSerializer,
            **schema.INVALID | schema.WRONG_TYPE | schema.BUSY | schema.NO_ROOM,
        },
    )
    @refusing_on_faults()
    def post(self, request: Request) -> Response:
        """Stores the photo and queues it. Fetch `url` until the status is `done` or `failed`."""
        admit_upload(request._request)
        browser = browser_secret(request)
        # Another site's form comes without the cookie, and must not be able to replace it.
        if not browser and request.headers.get("Sec-Fetch-Site") == "same-origin":
            browser = new_secret()
        identification, token = intake.accept(request.data, browser)
        described = describe(request, identification, owner=True) | {"owner_token": token}
        response = Response(described, status=202, headers={"Location": described["url"]})
        if browser:
            remember_browser(response, browser)
        return response


@method_decorator(private, name="dispatch")
class IdentificationView(APIView):
    """The browser's cookie needs no CSRF token: other sites cannot send PATCH or DELETE."""

    authentication_classes = [schema.OwnerToken]

    @extend_schema(
        operation_id="get_identification",
        summary="Get the answer",
        parameters=[WaitSerializer],
        responses={200: schema.IdentificationSerializer, **schema.INVALID | schema.NOT_FOUND},
    )
    @refusing_on_faults()
    def get(self, request: Request, id: uuid.UUID) -> Response:
        """Anyone with the address may read it. Only its owner is told the place."""
        query = WaitSerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        wait_for_answer(id, query.validated_data["wait"])
        return Response(describe(request, _find(id)))

    @extend_schema(
        operation_id="change_identification",
        summary="Change the question, or confirm the species",
        request=ChangeSerializer,
        parameters=[schema.RETRY_AFTER],
        responses={
            200: schema.IdentificationSerializer,
            **schema.INVALID | schema.NOT_OWNER | schema.NOT_FOUND | schema.WRONG_TYPE,
            **schema.BUSY,
        },
    )
    @refusing_on_faults()
    def patch(self, request: Request, id: uuid.UUID) -> Response:
        """Null clears a field. A new date, place or click makes the status `pending` again.

        So does any change to one that `failed`, even an empty one.
        """
        _owned(request, id)
        intake.change(request._request, id, request.data)
        return Response(describe(request, _find(id)))

    @extend_schema(
        operation_id="delete_identification",
        summary="Delete it and its photos",
        responses={204: None, **schema.NOT_OWNER | schema.NOT_FOUND},
    )
    @refusing_on_faults()
    def delete(self, request: Request, id: uuid.UUID) -> Response:
        """Removes the answer and every file at once."""
        _owned(request, id).delete()
        return Response(status=204)


def _find(id: uuid.UUID) -> Identification:
    if identification := Identification.objects.filter(id=id).first():
        return identification
    raise Http404("There is no such identification. It may have been deleted, or have expired.")


def _owned(request: Request, id: uuid.UUID) -> Identification:
    identification = _find(id)
    if not is_owner(request, identification):
        raise PermissionDenied(
            "Only the owner may do this. Send its owner_token as a bearer token."
        )
    return identification
