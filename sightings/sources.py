"""Sources with their counts in memory: those that are stored, and those about to be."""

from dataclasses import dataclass
from typing import Any, Self

from ml_core.ranges.counts import CubeCounts
from ml_core.ranges.surveys import Survey
from sightings.importing.fingerprints import LARGE, public_digest
from sightings.models import Counts, Source
from species.models import Species

DEFAULT_CREDIT = "local records"


@dataclass(frozen=True)
class LoadedSource:
    source: Source
    counts: CubeCounts
    scope: set[str]

    @classmethod
    def load(cls, source: Source) -> Self:
        rows = source.counts.values_list("patch_row", "patch_column", "packed")
        patches = {(row, column): bytes(packed) for row, column, packed in rows}
        scope = set(source.scope.values_list("code", flat=True))
        return cls(source, CubeCounts(sorted(source.tally), patches), scope)

    def save(self) -> None:
        """Call it in a transaction."""
        self.source.save()
        self.source.scope.set(Species.objects.filter(code__in=self.scope))
        self.source.counts.all().delete()
        Counts.objects.bulk_create(
            (
                Counts(source=self.source, patch_row=row, patch_column=column, packed=packed)
                for (row, column), packed in self.counts.patches.items()
            ),
            batch_size=8,
        )

    @property
    def survey(self) -> Survey:
        selective = self.source.kind != Source.Kind.GENERAL
        return Survey(self.counts, self.source.tally, self.scope, selective, self.source.checklists)

    @property
    def provenance(self) -> dict[str, Any]:
        """What an atlas remembers of it. The file's name stays behind, since guides are shared."""
        return {
            "credit": self.source.credit or DEFAULT_CREDIT,
            "kind": str(self.source.kind),
            "tally": {
                code: n for code, n in sorted(self.source.tally.items()) if code in self.scope
            },
            "fingerprint": self.public_fingerprint,
        }

    @property
    def public_fingerprint(self) -> dict[str, Any]:
        """Each mark gives away a sighting to whoever tries, so only a large survey's may leave."""
        source = self.source
        if source.accepted >= LARGE and source.kind != Source.Kind.GENERAL:
            return dict(sorted(source.fingerprint.items()))
        digest = public_digest(source.fingerprint, source.accepted)
        return {"digest": digest, "last_day": 0, "limit": 0, "marks": []}
