from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from birdsnap.pages.caching import until_the_guide_changes
from birdsnap.pages.place import here_and_now
from birdsnap.pages.portrait import portrait_of
from species.models import Species


def species_at(slug: str) -> Species:
    if species := Species.objects.at_address(slug):
        return species
    raise Http404("The guide has no such species.")


@require_safe
@until_the_guide_changes(most_kept=600)
def species_page(request: HttpRequest, slug: str) -> HttpResponse:
    species = species_at(slug)
    if species.slug != slug:
        return redirect(reverse("species", args=[species.slug], query=request.GET), permanent=True)
    context = {"species": species, "portrait": portrait_of(species), "here": here_and_now(request)}
    return render(request, "pages/species.html", context)
