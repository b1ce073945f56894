"""Moves a whole guide from one site to another, as a folder with a subfolder a part."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import transaction

from birdsnap.guide.parts import DATABASE_PARTS, MEDIA, RELEASE
from birdsnap.models import GuidePart
from ml_core.progress import Progress, silent
from species.membership import keep_only
from species.records import SPECIES_FILE, read_records


class GuideError(Exception):
    """The guide cannot be written or read; the message says why."""


def export_guide(folder: Path, *, with_media: bool = False, progress: Progress = silent) -> None:
    """``folder`` appears whole or not at all."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise GuideError(f"{folder} is in use. Name a new or empty folder.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    parts = [RELEASE, *DATABASE_PARTS, *([MEDIA] if with_media else [])]
    with TemporaryDirectory(dir=folder.parent, prefix=".export-") as temporary:
        guide = Path(temporary) / "guide"
        for done, part in enumerate(parts):
            progress("Exporting", done, len(parts))
            part.export(guide)
        progress("Exporting", len(parts), len(parts))
        guide.replace(folder)


@transaction.atomic
def import_guide(folder: Path, *, only: bool = False, progress: Progress = silent) -> list[str]:
    """Load all of the guide or none, and name its parts. ``only`` removes the species it lacks."""
    guide = _find_guide(folder)
    parts = [part for part in (*DATABASE_PARTS, MEDIA) if part.files(guide)]
    for done, part in enumerate(parts):
        progress("Importing", done, len(parts))
        try:
            part.load(guide)
        except Exception as error:
            raise GuideError(
                f"The guide's {part.name} part is damaged, or is from a newer Birdsnap "
                f"({type(error).__name__}: {error}). Nothing was changed."
            ) from error
        GuidePart(part.name, digest=part.digest(guide), imported=True).save()
    if only:
        keep_only([record.code for record in read_records(guide / "species")])
    progress("Importing", len(parts), len(parts))
    if RELEASE.files(guide):  # Last, since the database cannot undo it.
        RELEASE.load(guide)
        parts.append(RELEASE)
    return [part.name for part in parts]


def _find_guide(folder: Path) -> Path:
    """An archive may hold the guide's folder rather than its contents."""
    for candidate in (folder, *sorted(folder.iterdir())):
        if (candidate / "species" / SPECIES_FILE).is_file():
            return candidate
    raise GuideError(f"That is not a guide: it has no species/{SPECIES_FILE}.")
