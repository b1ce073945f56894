"""The file of ranges: a level for every species, cell and week.

Unpacked, the starter's would be 786 MB. The file is an uncompressed ``.npz`` whose ``chunks`` are
each deflated alone. A chunk holds one tile of 4 by 4 cells for one group of 32 species, so a cell
is read from one tile and a species from one group.
"""

import hashlib
import json
import mmap
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ml_core.arrays import Floats
from ml_core.ranges.grid import WEEKS, Grid, Window
from ml_core.ranges.levels import Levels, reports

FORMAT = 1
TILE = 4
GROUP = 32
STEPS_PER_DOUBLING = 8


class DamagedAtlas(ValueError):
    pass


class RangeAtlas:
    """Reads ranges without unpacking the file. Safe to share between threads.

    Attributes
    ----------
    codes : the species that have a range, in the order of every array's first axis.
    partial : those whose range is known only in part, so that absence proves nothing.
    digest : identifies the content.
    """

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        try:
            self._members = _map_members(self.path)
            header = json.loads(bytes(self._members["header"]))
            if header["format"] != FORMAT:
                raise ValueError(f"it has format {header['format']}, not {FORMAT}")
            self.grid = Grid(*header["grid"])
            self.codes: list[str] = header["codes"]
            self.partial = frozenset[str](header["partial"])
            self.digest: str = header["digest"]
            self._offsets = self._members["offsets"].cast("I")
        except (zipfile.BadZipFile, KeyError, TypeError, ValueError, struct.error) as error:
            raise DamagedAtlas(f"{self.path} is not a readable range atlas: {error}") from error
        self.index = {code: number for number, code in enumerate(self.codes)}
        self._layout = _layout(self.grid, len(self.codes))

    @cached_property
    def provenance(self) -> dict[str, Any]:
        """What the ranges were made from, as given to :func:`write_atlas`."""
        return dict(json.loads(self._inflate(self._members["provenance"])))

    @cached_property
    def totals(self) -> Floats:
        """The reports of all species together, to within 5%: (rows, columns, weeks)."""
        steps = np.frombuffer(self._inflate(self._members["totals"]), np.uint8)
        totals = np.exp2(steps / np.float32(STEPS_PER_DOUBLING)) - 1
        return totals.reshape(*self.grid.shape, WEEKS)

    def at(self, latitude: float, longitude: float) -> Levels | None:
        """(species, weeks), or None off the map and where no bird is ever reported."""
        cell = self.grid.cell_at(latitude, longitude)
        if cell is None:
            return None
        row, column = cell
        levels = self.window((slice(row, row + 1), slice(column, column + 1)))[:, 0, 0]
        return levels if levels.any() else None

    def window(self, window: Window) -> Levels:
        """(species, rows, columns, weeks)."""
        return self._read(window, range(self._layout[2]))[: len(self.codes)]

    def species(self, code: str) -> Levels:
        """(rows, columns, weeks)."""
        group, member = divmod(self.index[code], GROUP)
        changes = np.zeros((self._layout[0], TILE, self._layout[1], TILE, WEEKS), np.uint8)
        for row, column in np.ndindex(self._layout[:2]):
            members, chunk = self._chunk(row, column, group, only=member)
            if members:
                changes[row, :, column] = chunk[members.index(member)].transpose(1, 2, 0)
        rows, columns = self.grid.shape
        changes = changes.reshape(self._layout[0] * TILE, -1, WEEKS)[:rows, :columns]
        return changes.cumsum(axis=-1, dtype=np.uint8)

    def every_species(self) -> Iterator[tuple[str, Levels]]:
        """As :meth:`species` for each, unpacking every chunk once."""
        rows, columns = self.grid.shape
        for group in range(self._layout[2]):
            levels = self._read((slice(0, rows), slice(0, columns)), range(group, group + 1))
            yield from zip(self.codes[group * GROUP :], levels, strict=False)

    def _read(self, window: Window, groups: range) -> Levels:
        rows, columns = window
        shape = (len(groups) * GROUP, rows.stop - rows.start, columns.stop - columns.start, WEEKS)
        levels = np.zeros(shape, np.uint8)
        for row, rows_in_tile, rows_out in _tiles_along(rows):
            for column, columns_in_tile, columns_out in _tiles_along(columns):
                found, changes = [], []
                for number, group in enumerate(groups):
                    members, chunk = self._chunk(row, column, group)
                    found += [number * GROUP + member for member in members]
                    changes.append(chunk[:, :, rows_in_tile, columns_in_tile])
                if found:
                    tile = np.concatenate(changes).cumsum(axis=1, dtype=np.uint8)
                    levels[found, rows_out, columns_out] = tile.transpose(0, 2, 3, 1)
        return levels

    def _chunk(
        self, row: int, column: int, group: int, only: int | None = None
    ) -> tuple[list[int], Levels]:
        """Which of the group occur in the tile, and their changes from week to week."""
        number = (row * self._layout[1] + column) * self._layout[2] + group
        stored = self._members["chunks"][self._offsets[number] : self._offsets[number + 1]]
        mask = int.from_bytes(stored[: GROUP // 8], "little")
        if not mask or (only is not None and not mask >> only & 1):
            return [], _NO_CHANGES
        members = [member for member in range(GROUP) if mask >> member & 1]
        changes = np.frombuffer(self._inflate(stored[GROUP // 8 :]), np.uint8)
        if len(changes) != len(members) * WEEKS * TILE * TILE:
            raise DamagedAtlas(f"{self.path} is damaged: a chunk has the wrong length")
        return members, changes.reshape(-1, WEEKS, TILE, TILE)

    def _inflate(self, deflated: memoryview) -> bytes:
        try:
            return zlib.decompress(deflated)
        except zlib.error as error:
            raise DamagedAtlas(f"{self.path} is damaged: {error}") from error


_NO_CHANGES = np.zeros((0, WEEKS, TILE, TILE), np.uint8)


def write_atlas(
    path: Path,
    grid: Grid,
    codes: Sequence[str],
    blocks: Iterable[tuple[Window, Levels]],
    *,
    partial: Iterable[str] = (),
    provenance: dict[str, Any] | None = None,
) -> RangeAtlas:
    """Write an atlas from the levels of each of ``grid.blocks()``, or of the whole grid at once."""
    layout = _layout(grid, len(codes))
    chunks = dict.fromkeys(np.ndindex(layout), b"")
    totals = np.zeros((*grid.shape, WEEKS), np.uint8)
    for (rows, columns), levels in blocks:
        for row, _, tile_rows in _tiles_along(rows):
            for column, _, tile_columns in _tiles_along(columns):
                tile = levels[:, tile_rows, tile_columns]
                found = np.flatnonzero(tile.any(axis=(1, 2, 3)))
                steps = np.log2(1 + reports(tile[found]).sum(axis=0)) * STEPS_PER_DOUBLING
                totals[rows, columns][tile_rows, tile_columns] = np.rint(steps).clip(0, 255)
                for group in np.unique(found // GROUP).tolist():
                    members = found[found // GROUP == group]
                    mask = sum(1 << member for member in (members % GROUP).tolist())
                    packed = mask.to_bytes(GROUP // 8, "little") + _pack(tile[members])
                    chunks[row, column, group] = packed
    members_of_file = {
        "offsets": np.cumsum([0, *map(len, chunks.values())]).astype("<u4").tobytes(),
        "chunks": b"".join(chunks.values()),
        "totals": zlib.compress(totals.tobytes()),
        "provenance": zlib.compress(json.dumps(provenance or {}).encode()),
    }
    header = {"format": FORMAT, "grid": astuple(grid), "codes": codes, "partial": sorted(partial)}
    content = json.dumps(header).encode() + b"".join(members_of_file.values())
    header["digest"] = hashlib.sha256(content).hexdigest()[:16]
    members_of_file["header"] = json.dumps(header).encode()
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members_of_file.items():
            # A ZipInfo has a fixed date, so the same ranges always make the same bytes.
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, np.frombuffer(data, np.uint8))
    return RangeAtlas(path)


def _pack(tile: Levels) -> bytes:
    whole = np.zeros((len(tile), WEEKS, TILE, TILE), np.uint8)
    whole[:, :, : tile.shape[1], : tile.shape[2]] = tile.transpose(0, 3, 1, 2)
    # Most changes are zero, and coding runs alone is as small as a full search and far quicker.
    deflater = zlib.compressobj(strategy=zlib.Z_RLE)
    changes = np.diff(whole, axis=1, prepend=np.uint8(0))
    return deflater.compress(changes.tobytes()) + deflater.flush()


def _layout(grid: Grid, species: int) -> tuple[int, int, int]:
    """Rows of tiles, columns of tiles, groups of species."""
    rows, columns = grid.shape
    return -(-rows // TILE), -(-columns // TILE), -(-species // GROUP)


def _tiles_along(cells: slice) -> Iterator[tuple[int, slice, slice]]:
    """Each tile that the cells touch, with their common part counted from either's start."""
    for tile in range(cells.start // TILE, -(-cells.stop // TILE)):
        first = tile * TILE
        start, stop = max(cells.start, first), min(cells.stop, first + TILE)
        yield (
            tile,
            slice(start - first, stop - first),
            slice(start - cells.start, stop - cells.start),
        )


def _map_members(path: Path) -> dict[str, memoryview]:
    """The bytes of each array of an uncompressed ``.npz``, which ``np.load`` would read whole."""
    with path.open("rb") as file, zipfile.ZipFile(file) as archive:
        content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        members = {}
        for member in archive.infolist():
            name_and_extra = struct.unpack_from("<HH", content, member.header_offset + 26)
            start = member.header_offset + 30 + sum(name_and_extra)
            (npy_header,) = struct.unpack_from("<H", content, start + 8)
            name = member.filename.removesuffix(".npy")
            members[name] = content[start + 10 + npy_header : start + member.file_size]
        return members
