"""What each kind of job does. Each takes its uploads and options, and gives its report's lines."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ml_core.progress import Progress


class JobFailed(Exception):
    """A failure that the curator can understand, with what was done before it."""

    def __init__(self, message: str, report: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.report = report


def train(paths: list[Path], progress: Progress, force: bool = False) -> list[str]:
    from birdsnap.training import TrainingError, train_release

    try:
        report = train_release(force=force, progress=progress)
    except TrainingError as error:
        raise JobFailed(str(error)) from None
    if not report.is_active:
        raise JobFailed("The result was worse, so the site goes on as before.", report.lines())
    return report.lines()


def follow_release(paths: list[Path], progress: Progress) -> list[str]:
    """After going back to an earlier release, whose ranges may lack later sightings."""
    from fieldmarks.likeness import follow_release
    from sightings.models import ExpertRange, Source
    from species.models import Release

    follow_release(progress)
    ranges_may_differ = (
        Source.objects.exists()
        or ExpertRange.objects.exists()
        or Release.objects.exclude(manifest__copy_of="").exists()
    )
    redrawn = redraw_ranges(paths, progress) if ranges_may_differ else []
    return ["Look-alikes now follow the release in use.", *redrawn]


def enrich(
    paths: list[Path], progress: Progress, codes: list[str], kinds: list[str], photos: int
) -> list[str]:
    from species.enrich.run import EnrichBusy, enrich
    from species.models import Species

    by_code = Species.objects.by_code(codes)
    try:
        report = enrich(
            [by_code[code] for code in codes if code in by_code], kinds, photos, progress
        )
    except EnrichBusy as error:
        raise JobFailed(str(error)) from None
    if report.problems:
        raise JobFailed("Not everything was fetched. What arrived is kept.", report.lines())
    return report.lines()


def import_photos(paths: list[Path], progress: Progress, add_species: bool) -> list[str]:
    from ml_core.datasets import DatasetError, read_dataset, unpacked
    from species.photo_import import import_photos

    (archive,) = paths
    try:
        with unpacked(archive, archive.parent) as folder:
            report = import_photos(read_dataset(folder), add_missing=add_species, progress=progress)
    except DatasetError as error:
        raise JobFailed(str(error).replace(f"{archive.parent}/", "")) from None
    lines = [line.replace(f"{folder}/", "") for line in report.lines()]
    if not report.added and not report.already_here:
        raise JobFailed("No photo was imported.", lines)
    return lines


def import_sightings(
    paths: list[Path], progress: Progress, name: str, credit: str, date_order: Any
) -> list[str]:
    from sightings.importing import UnreadableSightings
    from sightings.importing.planning import Choices
    from sightings.jobs import import_files

    choices = Choices(name=name, credit=credit)
    try:
        return import_files(paths, progress, choices, date_order=date_order or None).lines()
    except UnreadableSightings as error:
        raise JobFailed(str(error)) from None


def redraw_ranges(paths: list[Path], progress: Progress) -> list[str]:
    from sightings.rebuild import rebuild_ranges

    counts = rebuild_ranges(progress)
    return [f"{what.replace('_', ' ').capitalize()}: {count:,}" for what, count in counts.items()]


WORK: dict[str, Callable[..., list[str]]] = {
    "enrich": enrich,
    "follow": follow_release,
    "photos": import_photos,
    "ranges": redraw_ranges,
    "sightings": import_sightings,
    "train": train,
}
