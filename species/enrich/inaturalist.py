"""Openly licensed photos of research-grade observations, from iNaturalist's API, version 1."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from species.enrich.http import Limits, Missing, Query, Service, Unreachable
from species.enrich.screening import Dropped, Screen
from species.enrich.source import Source, plain
from species.models import ReferencePhoto, Species
from species.photo_store import add_photo
from species.spelling import name_key

API = "https://api.inaturalist.org/v1"
OPEN_PHOTOS = "https://inaturalist-open-data.s3.amazonaws.com"
PAGE_SIZE = 50
_MOST_PAGES = 10
_PHOTOS_AN_OBSERVER = 2
_FAILURES_IN_A_ROW = 3

# Half of each daily limit, so that no 24 hours across midnight can pass it.
API_LIMITS = Limits(seconds_apart=1.05, requests_a_day=5000)
PHOTO_LIMITS = Limits(seconds_apart=0.5, bytes_a_second=1e6, bytes_a_day=12e9)

# Not the no-derivatives licences: we crop photos and paint plates from them.
_LICENCES = {
    "cc0": "CC0",
    "cc-by": "CC BY",
    "cc-by-sa": "CC BY-SA",
    "cc-by-nc": "CC BY-NC",
    "cc-by-nc-sa": "CC BY-NC-SA",
}
# iNaturalist's ids of annotations, and of their values.
_LIFE_STAGE, _SEX, _ALIVE_OR_DEAD, _EVIDENCE = 1, 9, 17, 22
_ADULT, _EGG, _JUVENILE, _FEMALE, _MALE, _DEAD, _ORGANISM = 2, 7, 8, 10, 11, 19, 24

_POOLS: tuple[Query, ...] = (
    {"month": "3,4,5"},
    {"term_id": _SEX, "term_value_id": _FEMALE},
    {"month": "9,10,11"},
    {"term_id": _SEX, "term_value_id": _MALE},
    {"month": "6,7,8"},
    {"month": "12,1,2"},
    {"term_id": _LIFE_STAGE, "term_value_id": _JUVENILE},
)


@dataclass(frozen=True)
class Offer:
    """The first openly licensed photo of one observation."""

    observation: int
    url: str
    photographer: str
    licence: str
    sex: str
    age: str


class INaturalist(Source):
    name = "iNaturalist"

    def __init__(self, waiting: Callable[[], None], photos_a_species: int) -> None:
        super().__init__(waiting)
        self._photos_a_species = photos_a_species
        self._api = self._connect(self.name, (API,), API_LIMITS)
        self._photos = self._connect(f"{self.name} photos", (OPEN_PHOTOS,), PHOTO_LIMITS)

    def add_to(self, species: Species) -> None:
        kept = species.photos.filter(source=self.name).exclude(status="rejected")
        observers = Counter(kept.values_list("photographer", flat=True))
        wanted = self._photos_a_species - observers.total()
        if wanted <= 0:
            return
        fetched = self._fetched(species)
        taxon = self._taxon(species, fetched)
        if taxon is None:
            self.outcomes["species that it does not know by our names"] += 1
            return
        screen, tries, failures = Screen(species), 3 * wanted + 10, 0
        seen = {int(key) for key in fetched if key.isdecimal()}
        for offer in _spread([_pool(self._api, taxon, pool) for pool in _POOLS], seen, observers):
            try:
                was_kept = self._take(species, offer, screen)
            except Unreachable:
                self.outcomes["downloads left for the next run"] += 1
                if (failures := failures + 1) == _FAILURES_IN_A_ROW:
                    raise
                continue
            observers[offer.photographer] += was_kept
            wanted, tries, failures = wanted - was_kept, tries - 1, 0
            if not wanted or not tries:
                return

    def _taxon(self, species: Species, fetched: dict[str, str]) -> int | None:
        """By today's names only: a former name may now be another species."""
        key = f"taxon {plain(species.scientific_name, 70)}"
        if key in fetched:
            return int(fetched[key])
        for field, name in (
            ("name", species.scientific_name),
            ("preferred_common_name", species.common_name),
        ):
            query = {"q": name, "rank": "species", "is_active": "true", "locale": "en"}
            for taxon in self._api.json(f"{API}/taxa", query)["results"]:
                is_bird = taxon.get("iconic_taxon_name", "Aves") == "Aves"
                if is_bird and name_key(taxon.get(field) or "") == name_key(name):
                    self._remember(species, key, str(int(taxon["id"])))
                    return int(taxon["id"])
        return None

    def _take(self, species: Species, offer: Offer, screen: Screen) -> bool:
        try:
            content = self._photos.download(offer.url)
            doubt = screen.doubt(content)
        except (Missing, Dropped) as error:
            outcome = "dead links" if isinstance(error, Missing) else f"{error} dropped"
            self._remember(species, str(offer.observation), outcome)
            self.outcomes[outcome] += 1
            return False
        outcome = "photos held for review" if doubt else "photos added"
        with transaction.atomic():
            add_photo(
                content,
                species,
                status=ReferencePhoto.Status.HELD if doubt else ReferencePhoto.Status.ACCEPTED,
                held_because=doubt,
                source=self.name,
                photographer=offer.photographer,
                licence=offer.licence,
                link=f"https://www.inaturalist.org/observations/{offer.observation}",
                sex=offer.sex,
                age=offer.age,
            )
            self._remember(species, str(offer.observation), outcome)
        self.outcomes[outcome] += 1
        return True


def _spread(
    pools: list[Iterator[Offer]], seen: set[int], observers: Counter[str]
) -> Iterator[Offer]:
    """One from each pool in turn. An observer who has given enough waits until all run dry."""
    turns, waiting = deque(pools), []
    while turns:
        pool = turns.popleft()
        for offer in pool:
            if offer.observation in seen:
                continue
            seen.add(offer.observation)
            if observers[offer.photographer] >= _PHOTOS_AN_OBSERVER:
                waiting.append(offer)
                continue
            yield offer
            turns.append(pool)
            break
    while waiting:
        waiting.sort(key=lambda offer: observers[offer.photographer])
        yield waiting.pop(0)


def _pool(api: Service, taxon: int, narrowing: Query) -> Iterator[Offer]:
    """Newest first, paged by id, since page numbers shift as observations arrive."""
    query: dict[str, str | int] = {
        "taxon_id": taxon,
        "quality_grade": "research",
        "photo_license": ",".join(_LICENCES),
        "order_by": "id",
        "order": "desc",
        "per_page": PAGE_SIZE,
        **narrowing,
    }
    for _ in range(_MOST_PAGES):
        reply = api.json(f"{API}/observations", query)
        yield from filter(None, map(_offer, reply["results"]))
        if not reply["results"] or len(reply["results"]) >= reply["total_results"]:
            return
        query["id_below"] = min(observation["id"] for observation in reply["results"])


def _offer(observation: dict[str, Any]) -> Offer | None:
    notes = {
        (note.get("controlled_attribute_id"), note.get("controlled_value_id"))
        for note in observation.get("annotations") or ()
        if (note.get("vote_score") or 0) >= 0
    }
    evidence = {value for term, value in notes if term == _EVIDENCE}
    if notes & {(_ALIVE_OR_DEAD, _DEAD), (_LIFE_STAGE, _EGG)} or evidence - {_ORGANISM}:
        return None
    user = observation.get("user") or {}
    sexes, ages = {_FEMALE: "female", _MALE: "male"}, {_ADULT: "adult", _JUVENILE: "juvenile"}
    for photo in observation.get("photos") or ():
        if photo.get("license_code") in _LICENCES and photo.get("url") and not photo.get("hidden"):
            return Offer(
                observation=int(observation["id"]),
                url=photo["url"].replace("/square.", "/large."),
                photographer=plain(user.get("name") or user.get("login"), 200),
                licence=_LICENCES[photo["license_code"]],
                sex=next((sexes[value] for value in sexes if (_SEX, value) in notes), ""),
                age=next((ages[value] for value in ages if (_LIFE_STAGE, value) in notes), ""),
            )
    return None
