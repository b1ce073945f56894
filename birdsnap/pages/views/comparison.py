from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from birdsnap.pages.figures import plate_figure, reference_figure
from birdsnap.pages.pictures import birds_by_code
from birdsnap.pages.place import here_and_now
from birdsnap.pages.views.species import species_at
from birdsnap.pages.wording import STATUSES, likelier
from fieldmarks.queries import compare, unrelated_look_alikes
from sightings.local import season_at
from species.models import Species

CLASSIC_PAIRS = (
    ("kenwar", "canwar"),
    ("gowwar", "chswar"),
    ("rewbla", "amecro"),
    ("sumtan", "scatan"),
    ("bohwax", "cedwax"),
    ("balori", "orcori"),
)


@require_safe
def comparison(request: HttpRequest, slug: str, other: str) -> HttpResponse:
    first, second = species_at(slug), species_at(other)
    if first == second:
        return redirect(first)
    if (first.slug, second.slug) != (slug, other):
        address = reverse("compare", args=[first.slug, second.slug], query=request.GET)
        return redirect(address, permanent=True)
    pair = compare(first, second)
    marks = list(enumerate(pair.marks, 1))
    here = here_and_now(request)
    seasons = [
        (species, season_at(species, here.place.latitude, here.place.longitude, here.date))
        for species in (first, second)
        if here.place
    ]
    statuses = {species: STATUSES[season.status] for species, season in seasons if season.known}
    context = {
        "first": first,
        "second": second,
        "here": here,
        "pair": pair,
        "sides": [(side, side.plate and plate_figure(side.plate, marks)) for side in pair.sides],
        "examples": [
            (number, mark, [(p, reference_figure(p, [(number, mark)])) for p in mark.photos])
            for number, mark in marks
            if mark.photos
        ],
        "likelier": likelier(seasons) if seasons else "",
        "ranges": [(species, statuses.get(species)) for species in (first, second)],
    }
    return render(request, "pages/comparison.html", context)


@require_safe
def choose_pair(request: HttpRequest) -> HttpResponse:
    names = [request.GET.get(field, "").strip() for field in ("first", "second")]
    first, second = (Species.objects.search(name).first() if name else None for name in names)
    if first and second and first != second:
        address = reverse("compare", args=[first.slug, second.slug])
        return redirect(address + here_and_now(request).query)
    birds = birds_by_code(code for pair in CLASSIC_PAIRS for code in pair)
    context = {
        "names": names,
        "unknown": [
            name for name, found in zip(names, (first, second), strict=True) if name and not found
        ],
        "same": first if first == second else None,
        "pairs": [(birds[a], birds[b], None) for a, b in CLASSIC_PAIRS if {a, b} <= birds.keys()],
    }
    return render(request, "pages/choose_pair.html", context)


@require_safe
def unrelated(request: HttpRequest) -> HttpResponse:
    pairs = unrelated_look_alikes()
    birds = birds_by_code(species.code for pair in pairs for species in (pair.first, pair.second))
    rows = [(birds[pair.first.code], birds[pair.second.code], pair.million_years) for pair in pairs]
    return render(request, "pages/unrelated.html", {"pairs": rows})
