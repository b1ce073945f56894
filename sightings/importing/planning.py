"""What a file means for the sources that a site already has: a new one, a newer one, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal, NamedTuple

from sightings.importing.fingerprints import Fingerprint, share_within
from sightings.importing.reading import Reading
from sightings.models import Source
from sightings.sources import LoadedSource

SAME_RECORDS = 0.95
NEWER_EXPORT = 0.8
"""A file replaces a source of its format if it holds this much of it..."""
NEWER_NAMESAKE = 0.5
"""...or if it has the same name, and either holds this much of the other."""
WORTH_A_WARNING = 0.2
SURVEY_DEGREES = 100
"""Spread over this many squares of a degree, an unusual mix of species is the method's doing."""


@dataclass(frozen=True)
class Choices:
    """What the person importing has said about the source. Blank means that we decide."""

    name: str = ""
    credit: str = ""
    kind: str = ""


class Outcome(NamedTuple):
    file: str
    result: Literal["added", "replaced", "unchanged", "empty"]
    message: str


class Plan:
    """The site's sources as they will be. Nothing is stored until :meth:`save`."""

    def __init__(self, sources: list[LoadedSource], inherited: Sequence[dict[str, Any]]) -> None:
        self.sources = sources
        self.changed = False
        self._inherited = inherited
        self._replaced: list[Source] = []

    def include(self, reading: Reading, choices: Choices) -> Outcome:
        if not reading.binned.accepted:
            return Outcome(reading.name, "empty", "It has no sighting that the guide can use.")
        fingerprint = reading.binned.fingerprint
        for source in self._inherited:
            if share_within(fingerprint, source["fingerprint"]) >= SAME_RECORDS:
                message = f"The guide's ranges already include these: {source['credit']}."
                return Outcome(reading.name, "unchanged", message)

        older = []
        for each in self.sources:
            relation = _relation(reading, choices, each.source)
            if relation == "held":
                message = f"The source “{each.source}” already has these sightings."
                return Outcome(reading.name, "unchanged", message)
            if relation == "newer":
                older.append(each)
        self.sources = [each for each in self.sources if all(each is not old for old in older)]
        self._replaced += [each.source for each in older if each.source.pk]
        new = self._source_for(reading, choices, older[0] if older else None)
        cautions = self._cautions(new)
        self.sources.append(new)
        self.changed = True
        if older:
            names = "”, “".join(each.source.name for each in older)
            return Outcome(reading.name, "replaced", f"It replaces “{names}”.{cautions}")
        return Outcome(reading.name, "added", f"It is the new source “{new.source}”.{cautions}")

    def save(self) -> None:
        """Call it in a transaction."""
        Source.objects.filter(pk__in=[source.pk for source in self._replaced]).delete()
        for each in self.sources:
            if each.source.pk is None:
                each.save()

    def _source_for(
        self, reading: Reading, choices: Choices, older: LoadedSource | None
    ) -> LoadedSource:
        binned, layout = reading.binned, reading.layout
        source = Source(
            name=choices.name or (older.source.name if older else self._free_name(reading.name)),
            credit=choices.credit or (older.source.credit if older else layout.credit),
            kind=choices.kind or (older.source.kind if older else default_kind(reading)),
            layout=layout.name,
            rows=binned.rows,
            accepted=binned.accepted,
            skipped=binned.skipped,
            checklists=binned.checklists,
            tally=binned.tally,
            fingerprint=binned.fingerprint,
        )
        scope = set(binned.tally)
        if older:  # Keep what a curator added to its scope or took out.
            listed = set(older.source.tally)
            scope = (scope - (listed - older.scope)) | (older.scope - listed)
        return LoadedSource(source, binned.counts, scope)

    def _free_name(self, name: str) -> str:
        taken = {each.source.name for each in self.sources}
        names = (f"{name[:190]} ({number})" if number > 1 else name[:190] for number in count(1))
        return next(name for name in names if name not in taken)

    def _cautions(self, new: LoadedSource) -> str:
        cautions = ""
        others = [(each.source.name, each.source.fingerprint) for each in self.sources]
        others += [(source["credit"], source["fingerprint"]) for source in self._inherited]
        for name, fingerprint in others:
            if (share := _overlap(new.source.fingerprint, fingerprint)) >= WORTH_A_WARNING:
                cautions += f" It overlaps “{name}” by about {share:.0%}; those count twice."
        if len(new.scope) == 1 and not new.source.checklists:
            cautions += (
                " With one species and no sampling file, it can only show where that occurs."
            )
        return cautions


def default_kind(reading: Reading) -> Source.Kind:
    general = reading.layout.general or reading.binned.degrees < SURVEY_DEGREES
    return Source.Kind.GENERAL if general else Source.Kind.SURVEY


def _relation(reading: Reading, choices: Choices, source: Source) -> Literal["held", "newer", ""]:
    new, old = reading.binned.fingerprint, source.fingerprint
    if new["digest"] == old["digest"]:
        return "held"
    if choices.name == source.name:
        return "newer"
    if reading.layout.name != source.layout:
        return ""
    is_subset = share_within(new, old) >= SAME_RECORDS
    if is_subset and new["last_day"] < old["last_day"]:
        return "held"
    is_namesake = reading.name == source.name and _overlap(new, old) >= NEWER_NAMESAKE
    if is_namesake or share_within(old, new) >= NEWER_EXPORT:
        return "newer"
    return "held" if is_subset else ""


def _overlap(one: Fingerprint, other: Fingerprint) -> float:
    return max(share_within(one, other), share_within(other, one))
