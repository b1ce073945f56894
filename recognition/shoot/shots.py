"""Finding the photos under some paths. A RAW file and the JPEG made with it are one shot."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ml_core.imaging import RAW_SUFFIXES, is_clutter, is_photo

_MADE_WITH_A_RAW = {".jpg", ".jpeg", ".heic", ".heif", ".hif"}


@dataclass(frozen=True)
class Shot:
    files: tuple[Path, ...]
    """The quickest to read first."""


def find_shots(paths: Iterable[Path]) -> list[Shot]:
    """Each shot once, in order. A path that cannot be read is kept, so that it is reported."""
    files = {file.absolute(): file for path in paths for file in _files_under(path)}
    namesakes: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    for absolute, file in files.items():
        namesakes[absolute.parent, file.stem.casefold()].append(file)
    return [shot for group in namesakes.values() for shot in _pair(group)]


def is_raw(file: Path) -> bool:
    return file.suffix.lower() in RAW_SUFFIXES


def _files_under(path: Path) -> Iterator[Path]:
    try:
        entries = sorted(os.scandir(path), key=lambda entry: entry.name)
    except OSError:
        yield path
        return
    for entry in entries:
        file = path / entry.name
        if is_clutter(entry.name):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _files_under(file)
        elif entry.is_file() and is_photo(file):
            yield file


def _pair(namesakes: list[Path]) -> Iterator[Shot]:
    raws = [file for file in namesakes if is_raw(file)]
    twins = [file for file in namesakes if file.suffix.lower() in _MADE_WITH_A_RAW]
    paired = (*twins, *raws) if raws else ()
    if paired:
        yield Shot(paired)
    yield from (Shot((file,)) for file in namesakes if file not in paired)
