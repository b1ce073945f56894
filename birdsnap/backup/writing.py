"""Makes a backup of a site that may be running."""

import contextlib
import json
import os
import shutil
import tempfile
import zipfile
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from birdsnap.backup import layout
from birdsnap.backup.files import stored_names
from birdsnap.backup.sql import dump_database
from ml_core.progress import Progress, silent


def back_up(path: Path, progress: Progress = silent) -> None:
    """The file appears at `path` only once it is whole, readable by its owner alone."""
    with tempfile.TemporaryDirectory(dir=path.parent, suffix=".partial") as folder:
        draft = Path(folder) / path.name
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                _write(archive, progress)
            file.flush()
            os.fsync(file.fileno())
        draft.rename(path)


def _write(archive: zipfile.ZipFile, progress: Progress) -> None:
    # The files are copied on both sides of the snapshot, so that its rows find them whether the
    # site adds or deletes some meanwhile.
    earlier = set(stored_names())
    _copy(earlier, archive, "Saving files", progress)
    with archive.open(layout.DATABASE, "w", force_zip64=True) as sql:
        dump_database(sql)
    _copy(set(stored_names()) - earlier, archive, "Saving new files", progress)

    archive.writestr(layout.SECRET_KEY, str(settings.SECRET_KEY))
    manifest = {
        "format": layout.FORMAT,
        "created": timezone.now().isoformat(),
        "migrations": sorted(MigrationRecorder(connection).applied_migrations()),
    }
    archive.writestr(layout.MANIFEST, json.dumps(manifest))


def _copy(names: set[str], archive: zipfile.ZipFile, stage: str, progress: Progress) -> None:
    for done, name in enumerate(sorted(names), 1):
        entry = zipfile.ZipInfo(layout.FILES + name)  # Uncompressed: these are photos and arrays.
        with (
            contextlib.suppress(FileNotFoundError),
            default_storage.open(name) as source,
            archive.open(entry, "w", force_zip64=True) as target,
        ):
            shutil.copyfileobj(source, target)
        progress(stage, done, len(names))
