from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from fieldmarks.models import SpeciesTree


@require_safe
@cache_control(max_age=3600)
def similarity_matrix(request: HttpRequest, kind: str) -> HttpResponse:
    """One half of the thesis's figure 5.5."""
    tree = get_object_or_404(SpeciesTree.objects.only("matrix").exclude(matrix=b""), kind=kind)
    return HttpResponse(bytes(tree.matrix), content_type="image/png")
