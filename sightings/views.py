from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from ml_core.ranges import WEEKS
from ml_core.ranges.projection import unproject
from sightings.charts import year_chart
from sightings.forms import MapQuery, SheetPoint
from sightings.maps import animation, current_map
from species.models import Species

cached_for_a_day = cache_control(public=True, max_age=24 * 3600)


@require_safe
@cached_for_a_day
def weeks(request: HttpRequest, code: str, version: str) -> HttpResponse:
    return HttpResponse(_animation(code, version), content_type="application/gzip")


@require_safe
@cached_for_a_day
def week(request: HttpRequest, code: str, version: str, theme: str, number: int) -> HttpResponse:
    if theme not in animation.RAMPS or number >= WEEKS:
        raise Http404
    picture = animation.week_picture(_animation(code, version), number, theme)
    return HttpResponse(picture, content_type="image/png")


@require_safe
def year(request: HttpRequest, code: str) -> HttpResponse:
    species = get_object_or_404(Species, code=code)
    query = MapQuery(request.GET)
    if not query.is_valid():
        return JsonResponse(query.errors, status=400)
    asked = query.cleaned_data
    context = year_chart(species, asked["lat"], asked["lon"], asked["date"])
    return render(request, "sightings/year.html", context)


@require_safe
def place(request: HttpRequest) -> HttpResponse:
    """The place under a point of the map's sheet."""
    point = SheetPoint(request.GET)
    if not point.is_valid():
        return JsonResponse(point.errors, status=400)
    latitude, longitude = (round(float(angle), 2) for angle in unproject(**point.cleaned_data))
    return JsonResponse({"latitude": latitude, "longitude": longitude})


def _animation(code: str, version: str) -> bytes:
    maps = current_map(get_object_or_404(Species, code=code))
    if maps is None or maps.version != version or not maps.animation:
        raise Http404
    return bytes(maps.animation)
