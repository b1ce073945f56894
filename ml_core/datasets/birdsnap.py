"""The layout of the Birdsnap dataset: tab-separated tables with headers, and boxes by corners."""

import csv
import math
from collections.abc import Callable, Iterator
from itertools import zip_longest
from operator import itemgetter
from pathlib import Path

from ml_core.datasets.labelled_photo import DatasetError, LabelledPhoto, inside
from ml_core.datasets.parts import merge_parts
from ml_core.geometry import Box, Point

type Row = dict[str, str]


def is_birdsnap(folder: Path) -> bool:
    return (folder / "species.txt").is_file() and (folder / "images.txt").is_file()


def read_birdsnap(folder: Path) -> list[LabelledPhoto]:
    images = next(
        (path for name in ("download/images", "images") if (path := folder / name).is_dir()), folder
    )
    names = dict(_rows(folder / "species.txt", itemgetter("id", "common")))
    tests = set(_rows(folder / "test_images.txt", itemgetter("path")))

    def photo(row: Row) -> LabelledPhoto:
        return LabelledPhoto(
            path=inside(images, row["path"]),
            label=names[row["species_id"]],
            source=folder.name,
            split="test" if row["path"] in tests else "train",
            box=_box(row),
            parts=merge_parts(points) if (points := _points(row)) else None,
            link=row["url"],
        )

    return list(_rows(folder / "images.txt", photo))


def _box(row: Row) -> Box | None:
    first, second = _point(row["bb_x1"], row["bb_y1"]), _point(row["bb_x2"], row["bb_y2"])
    return Box.from_corners(*first, *second) if first and second else None


def _points(row: Row) -> list[tuple[str, Point]]:
    names = [column.removesuffix("_x") for column in row if column.endswith("_x")]
    points = [(name, _point(row[f"{name}_x"], row[f"{name}_y"])) for name in names]
    return [(name, point) for name, point in points if point and any(point)]


def _point(x: str, y: str) -> Point | None:
    """The dataset does not say how it writes a hidden part, so whatever is no position is one."""
    try:
        point = float(x), float(y)
    except ValueError:
        return None
    return point if all(math.isfinite(value) and value >= 0 for value in point) else None


def _rows[Value](table: Path, parse: Callable[[Row], Value]) -> Iterator[Value]:
    if not table.is_file():
        return
    with table.open(encoding="utf-8-sig", errors="replace", newline="") as lines:
        reader = csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        rows = ([cell.strip(' "') for cell in row] for row in reader if "".join(row).strip())
        header = [name.lower() for name in next(rows, [])]
        for row in rows:
            try:
                yield parse(dict(zip_longest(header, row, fillvalue="")))
            except KeyError as missing:
                raise DatasetError(
                    f"{table}, line {reader.line_num}: there is no column or species {missing}. "
                    "The table must be tab-separated, under one header line."
                ) from None
