from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import patch_cache_control
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from fieldmarks.models import Plate, SpeciesTree

A_YEAR = 365 * 24 * 60 * 60


@require_safe
@cache_control(max_age=3600)
def similarity_matrix(request: HttpRequest, kind: str) -> HttpResponse:
    """One half of the thesis's figure 5.5."""
    tree = get_object_or_404(SpeciesTree.objects.only("matrix").exclude(matrix=b""), kind=kind)
    return HttpResponse(bytes(tree.matrix), content_type="image/png")


@require_safe
def plate_image(request: HttpRequest, digest: str) -> FileResponse:
    """A plate's picture. Its address is its digest, so it can be cached for good."""
    plate = Plate.objects.filter(digest=digest).only("image").first()
    if plate is None:
        raise Http404("There is no such plate.")
    response = FileResponse(plate.image.open("rb"), content_type="image/webp")
    patch_cache_control(response, public=True, max_age=A_YEAR, immutable=True)
    return response
