"""The list view's markup. A template loop over every species would take most of the page's time."""

from functools import lru_cache
from itertools import groupby

from django.template.loader import render_to_string
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString

from birdsnap.pages.listing import Listing
from birdsnap.pages.pictures import MOST_SPECIES, Bird

MOVEMENTS = {"arriving": "↘", "departing": "↗", "migrating": "⇄"}
"""The statuses that are marked, and their signs."""


def sections(listing: Listing, order: str | None, query: str) -> list[tuple[str, SafeString]]:
    """Each heading, which may be empty, with its rows. Links carry ``query``."""

    def heading(bird: Bird) -> str:
        if order == "life":
            return bird.family_common or bird.family
        if order == "frequency":
            return "Commonest first" if bird.code in listing.local else "Not expected here now"
        return bird.common_name[0].upper() if order == "name" else ""

    def row(bird: Bird) -> str:
        status = listing.local[bird.code].status if bird.code in listing.local else ""
        start, end = _row_around_query(bird, status if status in MOVEMENTS else "")
        return f"{start}{escaped_query}{end}"

    escaped_query = conditional_escape(query)
    return [
        (title, SafeString("".join(map(row, birds))))
        for title, birds in groupby(listing.birds, heading)
    ]


@lru_cache(maxsize=MOST_SPECIES)
def _row_around_query(bird: Bird, status: str) -> tuple[str, str]:
    context = {"bird": bird, "status": status, "sign": MOVEMENTS.get(status), "query": "\0"}
    start, _, end = render_to_string("parts/bird_row.html", context).strip().partition("\0")
    return start, end
