from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from birdsnap.pages.listing import list_birds
from birdsnap.pages.rows import sections


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    if not text:
        return redirect("home")
    listing = list_birds(search=text)
    if len(listing.birds) == 1:
        return redirect(listing.birds[0].url)
    context = {"text": text, "count": len(listing.birds), "sections": sections(listing, None, "")}
    return render(request, "pages/search.html", context)
