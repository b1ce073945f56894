from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from birdsnap.pages.figures import plate_figure
from birdsnap.pages.views.comparison import CLASSIC_PAIRS
from fieldmarks.models import Plate
from fieldmarks.queries import compare
from species.models import Species


@require_safe
def how_it_works(request: HttpRequest) -> HttpResponse:
    painted = Q(plates__kind=Plate.Kind.COMPOSITE)
    context = Species.objects.aggregate(
        species_count=Count("pk", distinct=True),
        painted_count=Count("pk", filter=painted, distinct=True),
    )
    example = Species.objects.by_code(CLASSIC_PAIRS[0])
    if len(example) == 2:
        first, second = (example[code] for code in CLASSIC_PAIRS[0])
        pair = compare(first, second, request=False)
        marks = list(enumerate(pair.marks, 1))
        context["pair"] = pair
        context["sides"] = [
            (side, plate_figure(side.plate, marks)) for side in pair.sides if side.plate
        ]
    return render(request, "pages/how_it_works.html", context)
