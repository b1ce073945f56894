"""Which species a label means. Only ``site_names`` needs the database."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from django.conf import settings

from species.records import SpeciesRecord, read_records
from species.spelling import name_key
from species.taxonomy import Taxon, cub_classes, taxonomy


class Names:
    """Resolves any name or code of a guide's species, however it is spelt, to its eBird code.

    It also knows CUB's class names, subspecies, and labels such as “Mallard (Breeding male)”.
    """

    def __init__(self, records: Iterable[SpeciesRecord]) -> None:
        self._current: dict[str, list[str]] = defaultdict(list)
        self._former: dict[str, list[str]] = defaultdict(list)
        for record in records:
            current = (record.code, record.common_name, record.scientific_name, record.banding_code)
            former = (*record.former_names, *record.other_codes, *record.merged_codes)
            for index, names in ((self._current, current), (self._former, former)):
                for key in {name_key(name) for name in names} - {""}:
                    index[key].append(record.code)

    def candidates(self, label: str) -> tuple[str, ...]:
        """Every species that the label can mean: today's holder first, then those split from it."""
        current, former = self._holders(label)
        return tuple(dict.fromkeys(current + former))

    def resolve(self, label: str) -> str | None:
        """The species that the label means; None if it is not in the guide, or could be two."""
        current, former = self._holders(label)
        holders = current or former
        return holders[0] if len(holders) == 1 else None

    def _holders(self, label: str) -> tuple[list[str], list[str]]:
        for name in _readings(label):
            key = name_key(name)
            if key not in self._current and key not in self._former:
                taxon = taxonomy().find(name)
                if taxon is None:
                    continue
                key = taxon.code
            return self._current.get(key, []), self._former.get(key, [])
        return [], []


def find_taxon(label: str) -> Taxon | None:
    """The species of the eBird taxonomy that the label means, in the guide or not."""
    return next(filter(None, map(taxonomy().find, _readings(label))), None)


def is_loose(label: str) -> bool:
    """Whether the label is a CUB class that mixes its species with close relatives."""
    cub_class = cub_classes().get(name_key(label))
    return cub_class is not None and cub_class.loose


@cache
def starter_names() -> Names:
    return Names(read_records(settings.STARTER_DIR / "species"))


def site_names() -> Names:
    """The names in the database now. It costs three queries, so keep it for a whole job."""
    from species.models import Species

    return Names(Species.objects.records())


def _readings(label: str) -> Iterator[str]:
    """The names that a label may hold, the most literal first."""
    if cub_class := cub_classes().get(name_key(label)):
        yield cub_class.code
        return
    yield label
    if re.search(r" x |\bhybrid\b", label):
        return
    unnumbered = re.sub(r"^\d+[\W_]+", "", label)
    name = re.split(r"[(\[]", unnumbered)[0].strip()
    yield name
    if trinomial := re.fullmatch(r"([A-Z][a-z]+ [a-z]+) [a-z]+", name):
        yield trinomial[1]
