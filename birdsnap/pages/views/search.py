from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from birdsnap.pages.listing import list_species
from birdsnap.pages.rows import bird_list
from species.models import Species


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    if not text:
        return redirect("home")
    listing = list_species(search=text)
    if len(listing.codes) == 1:
        return redirect(Species.objects.get(code=listing.codes[0]))
    context = {"text": text, **bird_list(listing, request.GET.get("page"))}
    return render(request, "pages/search.html", context)
