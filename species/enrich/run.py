from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from django.conf import settings

from ml_core.progress import Progress, silent
from species.enrich import KINDS, PHOTOS_A_SPECIES
from species.enrich.http import Missing, Refused, Unreachable
from species.enrich.inaturalist import INaturalist
from species.enrich.source import Source
from species.enrich.wikipedia import Wikipedia
from species.enrich.xeno_canto import XenoCanto
from species.locks import try_lock
from species.models import Species

_FAILURES_IN_A_ROW = 3


class EnrichBusy(Exception):
    """Two runs at once would pass the services' limits."""


@dataclass
class EnrichReport:
    outcomes: dict[str, Counter[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        lines = []
        for service, counts in self.outcomes.items():
            told = "; ".join(f"{outcome}: {count}" for outcome, count in counts.most_common())
            lines.append(f"{service}: {told or 'nothing new'}")
        return [*lines, *self.notes, *self.problems]


def enrich(
    chosen: Sequence[Species],
    kinds: Collection[str] = KINDS,
    photos_a_species: int = PHOTOS_A_SPECIES,
    progress: Progress = silent,
) -> EnrichReport:
    """Fetch what the species lack, in the order given. Each item is kept as it arrives."""
    report, done = EnrichReport(), 0

    def tell() -> None:
        progress("Fetching species", done, len(chosen))

    with try_lock("enrich") as locked, ExitStack() as stack:
        if not locked:
            raise EnrichBusy("Another download is running. Wait for it, or stop it.")
        failures: dict[Source, int] = {}
        for source in _sources(kinds, photos_a_species, tell, report):
            stack.callback(source.close)
            report.outcomes[source.name] = source.outcomes
            failures[source] = 0
        for species in chosen:
            tell()
            if Species.objects.filter(pk=species.pk).exists():  # Unless merged away meanwhile.
                for source in list(failures):
                    _ask(source, species, failures, report)
            done += 1
        tell()
    return report


def _sources(
    kinds: Collection[str], photos: int, waiting: Callable[[], None], report: EnrichReport
) -> Iterator[Source]:
    if "photos" in kinds:
        yield INaturalist(waiting, photos)
    if "text" in kinds:
        yield Wikipedia(waiting)
    if "sound" in kinds and settings.XENO_CANTO_KEY:
        yield XenoCanto(waiting)
    elif "sound" in kinds:
        report.notes.append("No recordings were fetched: BIRDSNAP_XENO_CANTO_KEY is not set.")


def _ask(
    source: Source, species: Species, failures: dict[Source, int], report: EnrichReport
) -> None:
    """A source that refuses, or keeps failing, leaves ``failures`` and is asked no more."""
    try:
        source.add_to(species)
    except Refused as refusal:
        report.problems.append(f"Stopped asking {source.name}: {refusal}.")
        del failures[source]
    except (Unreachable, Missing, KeyError, TypeError, AttributeError, ValueError) as error:
        known = isinstance(error, Unreachable | Missing)
        cause = error if known else f"its reply was not as expected ({error!r})"
        report.problems.append(f"{source.name} failed for {species}: {cause}.")
        failures[source] += 1
        if failures[source] == _FAILURES_IN_A_ROW:
            report.problems.append(f"Stopped asking {source.name}. Run again later to go on.")
            del failures[source]
    else:
        failures[source] = 0
