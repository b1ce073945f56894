"""The identification pages. Each works as a plain form, which scripts send without a reload."""

import uuid
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from rest_framework.exceptions import APIException

from ml_core.imaging import MAX_BYTES, MAX_PIXELS
from recognition import intake, ownership
from recognition.admission import admit_upload, refusing_on_faults
from recognition.describe import Describer
from recognition.files import PICTURE_SIDES
from recognition.models import Identification, Licence, Upload
from recognition.privacy import private
from recognition.question import MAX_PHOTOS
from recognition.waiting import wait_for_answer, wait_for_picture

_SECONDS_BEFORE_REDIRECT = 3
_PHOTOS_A_PAGE = 24

form_view = require_http_methods(["GET", "HEAD", "POST"])


@form_view
@csrf_exempt  # The check reads the whole body, so it waits until the upload is admitted.
def identify(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _upload_form(request)
    try:
        with refusing_on_faults():
            admit_upload(request)
            return _upload(request)
    except APIException as refusal:
        return _upload_form(request, refusal)


@private
@form_view
def identification(request: HttpRequest, id: uuid.UUID) -> HttpResponse:
    if request.method != "POST":
        return _answer_page(request, id)
    row = _owned(request, id)
    try:
        intake.change(request, id, request.POST)
    except APIException as refusal:
        return _answer_page(request, id, refusal)
    wait_for_answer(id, _SECONDS_BEFORE_REDIRECT)
    return redirect(row)


@private
@require_POST
def delete(request: HttpRequest, id: uuid.UUID) -> HttpResponse:
    _owned(request, id).delete()
    return redirect("identifications")


@private
@require_safe
def own_identifications(request: HttpRequest) -> HttpResponse:
    paginator = Paginator(ownership.sent_by_browser(request), _PHOTOS_A_PAGE)
    page = paginator.get_page(request.GET.get("page"))
    rows = list(page)
    context = {"page": page, "identifications": list(map(Describer(request, rows), rows))}
    return _page(request, "identification_list", context)


@private
@require_safe
def photo(request: HttpRequest, id: uuid.UUID, position: int, size: str) -> HttpResponse:
    uploads = Upload.objects.select_related("identification")
    upload = get_object_or_404(uploads, identification=id, position=position)
    if size not in PICTURE_SIDES:
        raise Http404
    if (content := wait_for_picture(upload, size)) is None:
        headers = {"Retry-After": "2"}
        return HttpResponse("The picture is not ready yet.", "text/plain", 503, headers=headers)
    return HttpResponse(content, "image/jpeg", headers={"Cache-Control": "private, max-age=600"})


@csrf_protect
def _upload(request: HttpRequest) -> HttpResponse:
    data: Any = request.POST.copy()
    data.update(request.FILES)
    browser = ownership.browser_secret(request) or ownership.new_secret()
    try:
        row, _token = intake.accept(data, browser)
    except APIException as refusal:
        return _upload_form(request, refusal, request.POST.dict())
    wait_for_answer(row.id, _SECONDS_BEFORE_REDIRECT)
    response = redirect(row)
    ownership.remember_browser(response, browser)
    return response


def _upload_form(
    request: HttpRequest, refusal: APIException | None = None, values: dict[str, Any] | None = None
) -> HttpResponse:
    context = {
        "values": values or {},
        "max_photos": MAX_PHOTOS,
        "max_megabytes": MAX_BYTES // 10**6,
        "max_megapixels": MAX_PIXELS // 10**6,
    }
    response = _page(request, "identify", context, refusal)
    # Set now, so that photos sent side by side all belong to the same browser.
    if request.method == "GET" and not ownership.browser_secret(request):
        ownership.remember_browser(response, ownership.new_secret())
    return response


def _answer_page(
    request: HttpRequest, id: uuid.UUID, refusal: APIException | None = None
) -> HttpResponse:
    row = get_object_or_404(Identification, id=id)
    describe = Describer(request, [row])
    described = describe(row)
    context = {
        "identification": described,
        "candidates": [
            result | {"species": describe.species.get(result["code"])}
            for result in described["results"]
        ],
        "confirmed": row.confirmed_species,
        "is_owner": described["is_owner"],
        "licences": Licence.choices,
    }
    return _page(request, "identification", context, refusal)


def _page(
    request: HttpRequest, name: str, context: dict[str, Any], refusal: APIException | None = None
) -> HttpResponse:
    errors: Any = refusal.detail if refusal else {}
    context |= {
        "keep_days": settings.UPLOAD_KEEP_DAYS,
        "errors": errors if isinstance(errors, dict) else {"photo": [errors]},
    }
    status = refusal.status_code if refusal else 200
    response = render(request, f"recognition/{name}.html", context, status=status)
    if wait := getattr(refusal, "wait", None):
        response.headers["Retry-After"] = wait
    return response


def _owned(request: HttpRequest, id: uuid.UUID) -> Identification:
    row = get_object_or_404(Identification, id=id)
    if not ownership.is_owner(request, row):
        raise PermissionDenied
    return row
