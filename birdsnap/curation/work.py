"""What each kind of job does. Each takes its uploads and options, and gives its report's lines."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ml_core.progress import Progress


class JobFailed(Exception):
    """A failure that the curator can understand, with what was done before it."""

    def __init__(self, message: str, report: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.report = report


def train(paths: list[Path], progress: Progress, force: bool = False) -> list[str]:
    from birdsnap.training import train_release

    return train_release(force=force, progress=progress).lines()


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


def import_sightings(paths: list[Path], progress: Progress, name: str) -> list[str]:
    from sightings.importing import UnreadableSightings
    from sightings.jobs import import_and_rebuild

    try:
        return _described(import_and_rebuild(paths, progress, name=name))
    except UnreadableSightings as error:
        raise JobFailed(str(error)) from None


def redraw_ranges(paths: list[Path], progress: Progress) -> list[str]:
    from sightings.rebuild import rebuild_ranges

    return _described(rebuild_ranges(progress))


def _described(facts: Mapping[str, object], indent: str = "") -> list[str]:
    lines = []
    for name, value in facts.items():
        label = f"{indent}{name.replace('_', ' ').capitalize()}:"
        if isinstance(value, dict):
            lines += [label, *_described(value, f"{indent}  ")] if value else []
        else:
            lines.append(f"{label} {value}")
    return lines


WORK: dict[str, Callable[..., list[str]]] = {
    "enrich": enrich,
    "photos": import_photos,
    "ranges": redraw_ranges,
    "sightings": import_sightings,
    "train": train,
}
