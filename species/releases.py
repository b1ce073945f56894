"""Where releases are kept, and which one is active. Reading needs no database.

A release is copied whole into storage, then made active by adding a pointer: an empty file named
by a rising number and the release. The highest wins, so the switch is one atomic write on any
storage. With no pointer, the packaged starter is active.
"""

import datetime
import secrets
import shutil
import tempfile
import threading
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, storages

from ml_core.release import LEARNED_FILES, MANIFEST, RANGES, STARTER, DamagedRelease, Release
from species import models

if TYPE_CHECKING:
    from ml_core.recogniser.reader import Networks
    from ml_core.recogniser.recogniser import Recogniser

FOLDER = "releases"
POINTERS = f"{FOLDER}/active"
KEPT = 10
COPIES_KEPT = 2

_loading = threading.Lock()


def starter_release() -> Release:
    return _opened(settings.STARTER_DIR / "release", starter=True)


def active_release() -> Release:
    pointers = _files_in(POINTERS)
    return open_release(max(pointers).partition("-")[2] if pointers else STARTER)


def open_release(identifier: str) -> Release:
    if identifier.startswith(STARTER):
        return starter_release()
    return _opened(_local_folder(identifier))


def active_recogniser(threads: int | None = None) -> Recogniser:
    with _loading:
        return _recogniser(active_release(), threads)


def unload() -> None:
    """Give back the memory of the networks. They load again when next needed."""
    _recogniser.cache_clear()
    networks.cache_clear()


def _new_identifier() -> str:
    return f"{datetime.datetime.now(datetime.UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"


def publish(folder: Path, trained_here: bool) -> Release:
    """Check the release in ``folder`` and store it under a new name, without making it active."""
    given = Release(folder)
    files = given.files()
    manifest = replace(given.manifest, identifier=_new_identifier(), trained_here=trained_here)
    with tempfile.TemporaryDirectory() as scratch:
        manifest.write(Path(scratch))
        try:
            for path in [*files[:-1], Path(scratch) / MANIFEST]:
                with path.open("rb") as file:
                    name = f"{FOLDER}/{manifest.identifier}/{path.name}"
                    storages["default"].save(name, File(file))
        except BaseException:
            _delete_files(manifest.identifier)
            raise
    release = open_release(manifest.identifier)
    _record(release)
    _forget_old_releases(but=release.id)
    return release


def activate(identifier: str) -> None:
    open_release(identifier).files()
    earlier = _files_in(POINTERS)
    number = int(max(earlier).partition("-")[0]) + 1 if earlier else 1
    storages["default"].save(f"{POINTERS}/{number:09}-{identifier}", ContentFile(b""))
    # Kept pages follow the database, which would otherwise see no change.
    models.Release.objects.filter(identifier=identifier).update(identifier=identifier)
    # The one before stays, for a reader that is listing them at this moment.
    for pointer in sorted(earlier)[:-1]:
        storages["default"].delete(f"{POINTERS}/{pointer}")


def install(folder: Path, trained_here: bool = False) -> Release:
    release = publish(folder, trained_here)
    activate(release.id)
    return release


def replace_ranges(ranges: Path) -> Release:
    """Make active a copy of the active release that has these ranges."""
    return _install_with_ranges(active_release(), ranges)


def follow_starter() -> None:
    """Record the packaged starter, and hand its recogniser to a site that never trained its own."""
    starter = starter_release()
    models.Release.objects.filter(identifier__startswith=STARTER).delete()
    _record(starter)
    active = active_release()
    if active.manifest.copy_of.startswith(STARTER) and active.manifest.copy_of != starter.id:
        _install_with_ranges(starter, active.folder / RANGES)


def _install_with_ranges(release: Release, ranges: Path) -> Release:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in LEARNED_FILES:
            (folder / name).symlink_to(release.checked(name).resolve())
        (folder / RANGES).symlink_to(ranges.resolve())
        now = datetime.datetime.now(datetime.UTC).isoformat()
        origin = release.manifest.copy_of or release.id
        replace(release.manifest, copy_of=origin, created=now).write(folder)
        return install(folder, release.manifest.trained_here)


def _record(release: Release) -> None:
    manifest = release.manifest
    summary = {
        "species": len(release.learned_species),
        "learned_from": manifest.learned_from,
        "validation": manifest.validation,
        "copy_of": manifest.copy_of,
    }
    models.Release.objects.update_or_create(
        identifier=release.id, defaults={"created": manifest.created, "manifest": summary}
    )


def _forget_old_releases(but: str) -> None:
    in_use = [but, *(pointer.partition("-")[2] for pointer in _files_in(POINTERS))]
    stored = models.Release.objects.exclude(identifier__startswith=STARTER)
    stored = stored.exclude(identifier__in=in_use).order_by("-pk")
    # Counted apart, or a dozen edits of the ranges would push out every trained release.
    trained, copies = stored.filter(manifest__copy_of=""), stored.exclude(manifest__copy_of="")
    for old in [*trained[KEPT:], *copies[COPIES_KEPT:]]:
        _delete_files(old.identifier)
        old.delete()


def _delete_files(identifier: str) -> None:
    for name in _files_in(f"{FOLDER}/{identifier}"):
        storages["default"].delete(f"{FOLDER}/{identifier}/{name}")


def _files_in(folder: str) -> list[str]:
    try:
        return storages["default"].listdir(folder)[1]
    except FileNotFoundError:
        return []


def _local_folder(identifier: str) -> Path:
    """The release on this machine's disk: fetched once, if storage is elsewhere."""
    storage = storages["default"]
    if isinstance(storage, FileSystemStorage):
        return Path(storage.path(f"{FOLDER}/{identifier}"))
    copies: Path = settings.BIRDSNAP_HOME / "fetched-releases"
    if (copies / identifier).exists():
        return copies / identifier
    names = _files_in(f"{FOLDER}/{identifier}")
    if MANIFEST not in names:
        raise DamagedRelease(f"Release {identifier} is not in storage.")
    copies.mkdir(parents=True, exist_ok=True)
    for stale in sorted(copies.glob("[0-9]*"))[:-KEPT]:
        shutil.rmtree(stale, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=copies) as scratch:
        fetched = Path(scratch) / identifier
        fetched.mkdir()
        for name in names:
            with storage.open(f"{FOLDER}/{identifier}/{name}") as stored:
                (fetched / name).write_bytes(stored.read())
        try:
            fetched.rename(copies / identifier)
        except OSError:
            if not (copies / identifier).exists():  # Otherwise another process was quicker.
                raise
    return copies / identifier


@lru_cache(maxsize=3)
def _opened(folder: Path, starter: bool = False) -> Release:
    return Release(folder, starter)


@lru_cache(maxsize=2)
def _recogniser(release: Release, threads: int | None) -> Recogniser:
    from threadpoolctl import threadpool_limits

    from ml_core.recogniser.recogniser import Recogniser

    # Its own matrices are small, and BLAS's idle threads would spin on the networks' cores.
    threadpool_limits(1, "blas")
    return Recogniser(release, networks(threads))


@lru_cache(maxsize=1)
def networks(threads: int | None) -> Networks:
    """This process's copy of the backbones, which every release shares."""
    from ml_core.recogniser.reader import Networks

    return Networks(settings.MODEL_CACHE_DIR, threads)
