"""Choosing the place that "here" means."""

from datetime import timedelta
from urllib.parse import urlencode, urlsplit

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from birdsnap.pages.gazetteer.towns import find_towns
from birdsnap.pages.place import PLACE_COOKIE, Place, PlaceQuery, remembered_place

REMEMBERED_FOR = timedelta(days=365)
LONGEST_RETURN_ADDRESS = 1000


@require_safe
def choose_place(request: HttpRequest, errors: object = None) -> HttpResponse:
    text = request.GET.get("town", "")
    context = {
        "next": _return_address(request),
        "text": text,
        "towns": find_towns(text),
        "place": remembered_place(request),
        "errors": errors,
    }
    return render(request, "pages/place.html", context, status=400 if errors else 200)


@require_safe
@never_cache
def set_place(request: HttpRequest) -> HttpResponse:
    """Remember the place, or forget it if none is given, and go back with it in the address."""
    asked = PlaceQuery(data=request.GET)
    if not asked.is_valid():
        return choose_place(request, errors=asked.errors)
    exact = asked.validated_data["place"]
    parameters = Place(*(round(degrees, 2) for degrees in exact)).parameters if exact else {}
    back = urlsplit(_return_address(request))
    kept = [item for item in QueryDict(back.query).items() if item[0] not in ("lat", "lon")]
    response = HttpResponseRedirect(
        back._replace(query=urlencode([*kept, *parameters.items()])).geturl()
    )
    if parameters:
        response.set_cookie(
            PLACE_COOKIE,
            urlencode(parameters),
            max_age=REMEMBERED_FOR,
            secure=request.is_secure(),
            httponly=True,
            samesite="Lax",
        )
    else:
        response.delete_cookie(PLACE_COOKIE)
    return response


@require_safe
def towns(request: HttpRequest) -> HttpResponse:
    found = find_towns(request.GET.get("q", ""))
    return JsonResponse({"towns": [town._asdict() for town in found]})


def _return_address(request: HttpRequest) -> str:
    address = request.GET.get("next", "")
    ours = address.startswith("/") and url_has_allowed_host_and_scheme(address, allowed_hosts=None)
    if ours and len(address) <= LONGEST_RETURN_ADDRESS:
        return address
    return reverse("home", query={"set": "here"})
