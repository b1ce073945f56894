"""Puts a backup in the place of whatever the site holds."""

import json
import zipfile
import zlib
from pathlib import Path

from django.conf import settings
from django.core.cache import cache
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db.migrations.loader import MigrationLoader

from birdsnap.backup import layout
from birdsnap.backup.files import stored_names
from birdsnap.backup.sql import replace_database
from birdsnap.home import SECRET_KEY_FILE
from birdsnap.launcher.database import prepare_database
from ml_core.progress import Progress, silent


def restore(path: Path, progress: Progress = silent) -> None:
    """Nothing that the site holds is touched until the backup's database has loaded."""
    _check(path)
    with zipfile.ZipFile(path) as archive:
        wanted = {
            name.removeprefix(layout.FILES)
            for name in archive.namelist()
            if name.startswith(layout.FILES) and not name.endswith("/")
        }
        present = set(stored_names())
        try:
            _save(wanted - present, archive, "Restoring files", progress)
            with archive.open(layout.DATABASE) as sql:
                replace_database(sql)
        except Exception:
            _delete(wanted - present)
            raise
        changed = {name for name in wanted & present if _differs(name, archive)}
        _delete(changed)
        _save(changed, archive, "Restoring changed files", progress)
        _delete(present - wanted)
        key_file = settings.BIRDSNAP_HOME / SECRET_KEY_FILE
        key_file.touch(mode=0o600)
        key_file.write_bytes(archive.read(layout.SECRET_KEY))
    prepare_database()
    cache.clear()


def _check(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            if not {layout.MANIFEST, layout.DATABASE, layout.SECRET_KEY} <= set(archive.namelist()):
                raise CommandError(f"{path} is not a Birdsnap backup.")
            if damaged := archive.testzip():
                raise CommandError(f"{path} is damaged: {damaged} fails its checksum.")
            manifest = json.loads(archive.read(layout.MANIFEST))
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise CommandError(f"{path} is damaged, or is not a Birdsnap backup.") from error
    known = MigrationLoader(None).disk_migrations
    if manifest["format"] != layout.FORMAT or any(
        tuple(migration) not in known for migration in manifest["migrations"]
    ):
        raise CommandError(f"{path} was made by a newer Birdsnap. Upgrade this one first.")


def _differs(name: str, archive: zipfile.ZipFile) -> bool:
    checksum = 0
    with default_storage.open(name) as file:
        for chunk in file.chunks():
            checksum = zlib.crc32(chunk, checksum)
    return checksum != archive.getinfo(layout.FILES + name).CRC


def _save(names: set[str], archive: zipfile.ZipFile, stage: str, progress: Progress) -> None:
    for done, name in enumerate(sorted(names), 1):
        with archive.open(layout.FILES + name) as saved:
            default_storage.save(name, File(saved))
        progress(stage, done, len(names))


def _delete(names: set[str]) -> None:
    for name in names:
        default_storage.delete(name)
