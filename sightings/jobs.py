"""Importing sightings, for the command line and the admin alike."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.db import transaction

from ml_core.progress import Progress, silent
from sightings.atlases import baseline_atlas, publish
from sightings.importing import UnreadableSightings
from sightings.importing.layouts import DateOrder
from sightings.importing.planning import Choices, Outcome, Plan
from sightings.importing.reading import Reading, read_files
from sightings.models import Source
from sightings.rebuild import blended, one_at_a_time, redraw
from sightings.sources import LoadedSource
from species.names import site_names


@dataclass(frozen=True)
class ImportReport:
    readings: list[Reading]
    outcomes: list[Outcome]

    def as_json(self) -> dict[str, Any]:
        skipped = sum((Counter(each.binned.skipped) for each in self.readings), Counter[str]())
        return {
            "rows": sum(each.binned.rows for each in self.readings),
            "accepted": sum(each.binned.accepted for each in self.readings),
            "skipped": dict(skipped.most_common()),
            "files": [outcome._asdict() for outcome in self.outcomes],
        }

    def lines(self) -> list[str]:
        lines = []
        for (name, layout, binned), outcome in zip(self.readings, self.outcomes, strict=True):
            lines.append(
                f"{name} ({layout.name}): {binned.accepted:,} of {binned.rows:,} rows accepted."
            )
            lines += [f"  {count:,} skipped: {why}" for why, count in binned.skipped.items()]
            if binned.checklists:
                lines.append(f"  {binned.checklists:,} complete checklists in its sampling file")
            lines.append(f"  {outcome.message}")
        return lines


def import_files(
    paths: Sequence[Path],
    progress: Progress = silent,
    choices: Choices | None = None,
    *,
    date_order: DateOrder | None = None,
    dry_run: bool = False,
    rebuild: bool = True,
) -> ImportReport:
    """Import all of the files or none. Nothing is stored until the new ranges are ready too."""
    choices = choices or Choices()
    for field in ("name", "credit"):
        if len(getattr(choices, field)) > (most := getattr(Source, field).field.max_length):
            raise UnreadableSightings(f"A source's {field} can be at most {most} characters long.")
    with one_at_a_time(), baseline_atlas() as baseline:
        readings = read_files(paths, site_names(), baseline, progress, date_order)
        if choices.name and len(readings) > 1:
            raise UnreadableSightings("Each file is a source, so several cannot share one name.")
        sources = [LoadedSource.load(source) for source in Source.objects.all()]
        plan = Plan(sources, baseline.provenance.get("sources", []))
        report = ImportReport(readings, [plan.include(reading, choices) for reading in readings])
        if dry_run or not plan.changed:
            return report
        if not rebuild:
            with transaction.atomic():
                plan.save()
            return report
        with blended(baseline, plan.sources, progress) as atlas:
            with transaction.atomic():
                plan.save()
                publish(atlas)
            redraw(atlas, progress)
    return report


def remove_sources(names: Sequence[str], progress: Progress = silent) -> None:
    """As with an import, the sources go only once the ranges without them are ready."""
    with one_at_a_time(), baseline_atlas() as baseline:
        staying = [LoadedSource.load(source) for source in Source.objects.exclude(name__in=names)]
        with blended(baseline, staying, progress) as atlas:
            with transaction.atomic():
                Source.objects.filter(name__in=names).delete()
                publish(atlas)
            redraw(atlas, progress)
