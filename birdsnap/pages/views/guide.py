"""The home page: the wheel and the list."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from birdsnap.pages.caching import until_the_guide_changes
from birdsnap.pages.listing import EVERY_SPECIES, HERE, ORDERS, Listing, list_species
from birdsnap.pages.place import HereAndNow, here_and_now
from birdsnap.pages.rows import MOVEMENTS, bird_list
from birdsnap.pages.wheel import wheel_data
from sightings.local import is_mapped
from species.models import SpeciesSet


@dataclass(frozen=True)
class Choices:
    """The controls as the address sets them. What it leaves out or gets wrong is the default."""

    sets: dict[str, str]
    set_slug: str
    order: str
    here: HereAndNow

    @classmethod
    def of(cls, request: HttpRequest) -> Choices:
        curated = dict(SpeciesSet.objects.values_list("slug", "name"))
        sets = {EVERY_SPECIES: "All species", **curated, HERE: "Here and now"}
        set_slug, order = request.GET.get("set", ""), request.GET.get("order", "")
        return cls(
            sets,
            set_slug if set_slug in sets else EVERY_SPECIES,
            order if order in ORDERS else "life",
            here_and_now(request),
        )

    @property
    def uses_place(self) -> bool:
        return self.set_slug == HERE or self.order == "frequency"

    def listing(self) -> Listing:
        place = self.here.place if self.uses_place else None
        return list_species(
            set_slug=self.set_slug, order=self.order, place=place, date=self.here.date
        )


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    choices = Choices.of(request)
    place = choices.here.place
    needs_place = choices.uses_place and not place
    unmapped = choices.uses_place and place and not is_mapped(*place)
    listing = Listing([], {}) if needs_place or unmapped else choices.listing()
    view = request.GET.get("view")
    carried = {key: request.GET.get(key) for key in ("set", "order", "lat", "lon", "date")}
    context = {
        "choices": choices,
        "here": choices.here,
        "orders": ORDERS,
        "view": view if view in ("wheel", "list") else "",
        "needs_place": needs_place,
        "unmapped": unmapped,
        **bird_list(listing, request.GET.get("page"), choices.order, choices.here.query),
        "movements": MOVEMENTS if listing.local else {},
        "wheel_url": reverse(
            "wheel", query={key: value for key, value in carried.items() if value}
        ),
    }
    return render(request, "pages/home.html", context)


@require_safe
@until_the_guide_changes(most_kept=12)  # A large guide's is over a megabyte.
def wheel(request: HttpRequest) -> HttpResponse:
    choices = Choices.of(request)
    data = wheel_data(choices.listing(), choices.order, choices.here.query)
    return JsonResponse(data, json_dumps_params={"separators": (",", ":")})
