"""The list of species, a page at a time."""

from html import escape
from itertools import groupby
from typing import Any

from django.core.paginator import Paginator
from django.utils.safestring import SafeString

from birdsnap.pages.listing import Listing
from birdsnap.pages.pictures import Bird, birds_by_code

PAGE_SIZE = 1000
MOVEMENTS = {"arriving": "↘", "departing": "↗", "migrating": "⇄"}
"""The statuses that are marked, and their signs."""


def bird_list(
    listing: Listing, page_number: str | None, order: str | None = None, query: str = ""
) -> dict[str, Any]:
    """The context of ``parts/bird_list.html``. Links carry ``query``."""

    def heading(bird: Bird) -> str:
        if order == "life":
            return bird.family_common or bird.family
        if order == "frequency":
            return "Commonest first" if bird.code in listing.local else "Not expected here now"
        return bird.common_name[0].upper() if order == "name" else ""

    def row(bird: Bird) -> str:
        local = listing.local.get(bird.code)
        return _row(bird, local.status if local else "", query)

    page = Paginator(listing.codes, PAGE_SIZE).get_page(page_number)
    sections = [
        (title, SafeString("".join(map(row, birds))))
        for title, birds in groupby(birds_by_code(page).values(), heading)
    ]
    return {"count": len(listing.codes), "page": page, "sections": sections}


def _row(bird: Bird, status: str, query: str) -> str:
    """A template would take most of the page's time."""
    kind, picture = bird.thumbnail
    sign = MOVEMENTS.get(status)
    tag = f'<span class="tag accent">{sign} {status.capitalize()}</span>' if sign else ""
    return (
        f'<li><a href="{escape(bird.url + query)}">'
        f'<img class="picture{" photo" if kind == "photo" else ""}" loading="lazy" alt="" '
        f'src="{escape(picture)}">'
        f"<b>{escape(bird.common_name)}</b><i>{escape(bird.scientific_name)}</i>{tag}</a></li>"
    )
