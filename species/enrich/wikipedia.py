"""A species' description: the first paragraph of its article in the English Wikipedia."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.db import transaction

from species.enrich.http import Limits, Missing
from species.enrich.source import Source, plain
from species.models import Species
from species.models.credit import web_link

SITE = "https://en.wikipedia.org"


class Wikipedia(Source):
    name = "Wikipedia"

    def __init__(self, waiting: Callable[[], None]) -> None:
        super().__init__(waiting)
        # Wikimedia allows 200 requests a minute with the operator's contact, and 10 without.
        limits = Limits(seconds_apart=0.5 if settings.ENRICH_CONTACT else 6.5)
        self._service = self._connect(self.name, (SITE,), limits)

    def add_to(self, species: Species) -> None:
        key = plain(species.scientific_name, 80)
        if species.description or key in self._fetched(species):
            return
        summary = self._summary(species.scientific_name) or self._summary(species.common_name)
        outcome = "descriptions added" if summary else "species without an article"
        with transaction.atomic():
            if summary:
                # A curator may have written one since the run began.
                Species.objects.filter(pk=species.pk, description="").update(
                    description=plain(summary["extract"].strip().partition("\n")[0], 5000),
                    description_credit="Wikipedia contributors",
                    description_licence="CC BY-SA 4.0",
                    description_link=web_link(summary["content_urls"]["desktop"]["page"]),
                )
            self._remember(species, key, outcome)
        self.outcomes[outcome] += 1

    def _summary(self, name: str) -> dict[str, Any] | None:
        title = quote(name.replace(" ", "_"), safe="")
        try:
            page: dict[str, Any] = self._service.json(f"{SITE}/api/rest_v1/page/summary/{title}")
        except Missing:
            return None
        return page if page.get("type") == "standard" and page.get("extract") else None
