from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable

from species.enrich.http import Limits, Service
from species.models import Fetch, Species


class Source(ABC):
    """Adds one kind of thing to a species, from one service, and counts the outcomes."""

    name: str

    def __init__(self, waiting: Callable[[], None]) -> None:
        self.outcomes: Counter[str] = Counter()
        self._waiting = waiting
        self._services: list[Service] = []

    @abstractmethod
    def add_to(self, species: Species) -> None: ...

    def close(self) -> None:
        for service in self._services:
            service.close()

    def _connect(self, name: str, origins: tuple[str, ...], limits: Limits) -> Service:
        self._services.append(Service(name, origins, limits, self._waiting))
        return self._services[-1]

    def _fetched(self, species: Species) -> dict[str, str]:
        """The outcome of everything that this source has fetched for the species, by key."""
        prefix = f"{self.name}:"
        rows = Fetch.objects.filter(species=species, key__startswith=prefix)
        return {row.key.removeprefix(prefix): row.outcome for row in rows}

    def _remember(self, species: Species, key: str, outcome: str) -> None:
        Fetch.objects.update_or_create(
            species=species, key=f"{self.name}:{key}", defaults={"outcome": outcome}
        )


def plain(text: object, limit: int) -> str:
    """A service's text on one line, cut to fit its column."""
    return " ".join(str(text or "").replace("\0", "").split())[:limit]
