"""Finding the tables in a file, which may be gzipped or an archive, and reading their headers."""

import csv
import gzip
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from ml_core.text import printable
from sightings.importing.errors import UnreadableSightings
from sightings.importing.layouts import LAYOUTS, PLAIN, Layout, column_name, lacking

HEAD_BYTES = 2**17
MOST_TITLE_ROWS = 30
DELIMITERS = "\t,;|"
DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, tarfile.TarError, RuntimeError)
"""What reading a missing, cut, corrupt or encrypted file raises."""

type Opener = Callable[[IO[bytes]], AbstractContextManager[IO[bytes]]]


@dataclass(frozen=True)
class Table:
    path: Path
    name: str
    opener: Opener
    layout: Layout
    columns: list[str]
    delimiter: str
    quoted: bool
    header_bytes: int

    @contextmanager
    def rows(self) -> Iterator[tuple[IO[bytes], Callable[[], int]]]:
        """The bytes below the header, and a function that tells how much of the file is read."""
        with self.path.open("rb") as file, self.opener(file) as content:
            content.read(self.header_bytes)
            yield content, file.tell


def tables_in(path: Path) -> list[Table]:
    try:
        if not path.is_file():
            raise UnreadableSightings(f"{path} is not a file.")
        members = _members(path)
        tables, problems = [], []
        for name, opener in members.items():
            with path.open("rb") as file, opener(file) as content:
                head = content.read(HEAD_BYTES)
            try:
                tables.append(_table(path, name.removesuffix(".gz"), opener, head))
            except UnreadableSightings as problem:
                problems.append(problem)
    except DAMAGE as error:
        raise damaged(path, error) from error
    if tables:
        return tables
    if len(problems) == 1:
        raise problems[0]
    raise UnreadableSightings(f"{path.name} holds no table of sightings.")


def damaged(path: Path, error: BaseException) -> UnreadableSightings:
    cause = error.strerror if isinstance(error, OSError) and error.errno else error
    return UnreadableSightings(f"{path.name} could not be read to its end: {cause}.")


def _members(path: Path) -> dict[str, Opener]:
    with path.open("rb") as file:
        start = file.read(262)
    names: list[str]
    if start.startswith(b"PK"):
        with zipfile.ZipFile(path) as zipped:
            names, unpack = zipped.namelist(), _from_zip
    elif start.endswith(b"ustar") or path.name.endswith((".tar.gz", ".tgz")):
        with tarfile.open(path) as tarred:
            names, unpack = [member.name for member in tarred if member.isfile()], _from_tar
    else:
        return {path.name: _gunzipped}
    if "[Content_Types].xml" in names or "content.xml" in names:
        raise UnreadableSightings(f"{path.name} is a workbook. Save its sheet as “CSV UTF-8”.")
    files = [name for name in names if not name.endswith("/")]
    # A Darwin Core archive has the same records again, as their publishers sent them.
    interpreted = [name for name in files if PurePosixPath(name).name == "occurrence.txt"]
    return {name: partial(unpack, name) for name in interpreted or files}


@contextmanager
def _from_zip(name: str, file: IO[bytes]) -> Iterator[IO[bytes]]:
    with zipfile.ZipFile(file) as archive, archive.open(name) as member, _gunzipped(member) as rows:
        yield rows


@contextmanager
def _from_tar(name: str, file: IO[bytes]) -> Iterator[IO[bytes]]:
    with (
        tarfile.open(fileobj=file) as archive,
        _gunzipped(cast("IO[bytes]", archive.extractfile(name))) as rows,
    ):
        yield rows


@contextmanager
def _gunzipped(file: IO[bytes]) -> Iterator[IO[bytes]]:
    is_gzipped = file.read(2) == b"\x1f\x8b"
    file.seek(0, os.SEEK_SET)
    yield cast("IO[bytes]", gzip.GzipFile(fileobj=file)) if is_gzipped else file


def _table(path: Path, member: str, opener: Opener, head: bytes) -> Table:
    name = printable(PurePosixPath(member).name)
    if not head.strip():
        raise UnreadableSightings(f"{name} is empty.")
    if b"\0" in head[:1024]:
        raise UnreadableSightings(f"{name} is not UTF-8 text. Save it as “CSV UTF-8”.")
    offset, closest = 0, lacking(PLAIN, [])
    for line in head.splitlines(keepends=True)[:MOST_TITLE_ROWS]:
        offset += len(line)
        text = line.decode("utf-8-sig", "replace").rstrip("\r\n")
        for delimiter in DELIMITERS:
            with suppress(csv.Error):
                headings = next(csv.reader([text], delimiter=delimiter), [])
                columns = [column_name(heading) for heading in headings]
                closest = min(closest, lacking(PLAIN, columns), key=len)
                if layout := next((each for each in LAYOUTS if not lacking(each, columns)), None):
                    raw = layout.raw_tabs and delimiter == "\t" and '"' not in text
                    return Table(path, name, opener, layout, columns, delimiter, not raw, offset)
    missing = ", ".join(closest).replace("scientificname", "species")
    raise UnreadableSightings(
        f"{name} is not from eBird, GBIF or iNaturalist, and as a plain table its header lacks "
        f"these columns: {missing}."
    )
