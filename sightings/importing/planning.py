"""What a file means for the sources that a site already has: a new one, a newer one, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal, NamedTuple

from sightings.importing.fingerprints import (
    Fingerprint,
    comparable_marks,
    public_digest,
    share_within,
)
from sightings.importing.reading import Reading
from sightings.models import Source
from sightings.sources import LoadedSource

SAME_RECORDS = 0.95
NEWER_EXPORT = 0.8
"""A file replaces a source of its format if it holds this much of it..."""
NEWER_NAMESAKE = 0.5
"""...or if it has the same name, and holds this much of it."""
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
        digest = public_digest(fingerprint, reading.binned.accepted)
        for source in self._inherited:
            known = source["fingerprint"]
            if digest == known["digest"] or share_within(fingerprint, known) >= SAME_RECORDS:
                message = f"The guide's ranges already include these: {source['credit']}."
                return Outcome(reading.name, "unchanged", message)

        older = []
        for each in self.sources:
            relation = _relation(reading, choices, each.source)
            if relation == "held":
                return Outcome(reading.name, "unchanged", _held_message(fingerprint, each.source))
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
            losses = "".join(_loss_message(fingerprint, each.source) for each in older)
            return Outcome(reading.name, "replaced", f"It replaces “{names}”.{losses}{cautions}")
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
        for each in self.sources:
            pair = (new.source.fingerprint, each.source.fingerprint)
            if not comparable_marks(*pair) or not comparable_marks(*reversed(pair)):
                cautions += (
                    f" It differs too much in size from “{each.source}” to be compared with it;"
                    " any sightings that they share count twice."
                )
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
    known, kept = share_within(new, old), share_within(old, new)
    is_subset = known >= SAME_RECORDS
    is_older = new["last_day"] < old["last_day"] and kept <= known
    is_excerpt = new["last_day"] == old["last_day"] and kept < SAME_RECORDS
    if is_subset and (is_older or is_excerpt):
        return "held"
    if kept >= (NEWER_NAMESAKE if reading.name == source.name else NEWER_EXPORT):
        return "newer"
    return "held" if is_subset else ""


def _held_message(new: Fingerprint, source: Source) -> str:
    if new["digest"] == source.fingerprint["digest"]:
        return f"The source “{source}” already has these sightings."
    unknown = 1 - share_within(new, source.fingerprint)
    rest = f", but for about {_percent(unknown)}" if unknown else ""
    return (
        f"The source “{source}” already has these sightings{rest}. "
        "To replace it with this file, give its name when importing."
    )


def _loss_message(new: Fingerprint, source: Source) -> str:
    lost = 1 - share_within(source.fingerprint, new)
    if not lost or not comparable_marks(source.fingerprint, new):
        return ""
    return f" About {_percent(lost)} of “{source}” is not in this file, and is dropped."


def _percent(share: float) -> str:
    return f"{max(share, 0.01):.0%}"


def _overlap(one: Fingerprint, other: Fingerprint) -> float:
    return max(share_within(one, other), share_within(other, one))
