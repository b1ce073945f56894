"""The layout of CUB-200-2011, which NABirds shares: space-separated tables keyed by photo id."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from ml_core.arrays import Floats
from ml_core.datasets.labelled_photo import DatasetError, LabelledPhoto, inside
from ml_core.datasets.parts import merge_parts
from ml_core.datasets.plumage import read_appearance
from ml_core.geometry import Box, Point


def is_cub(folder: Path) -> bool:
    return (folder / "image_class_labels.txt").is_file()


def read_cub(folder: Path) -> list[LabelledPhoto]:
    for required in ("images.txt", "classes.txt"):
        if not (folder / required).is_file():
            raise DatasetError(f"{folder} has image_class_labels.txt but no {required}.")
    classes = dict(_rows(folder / "classes.txt", str))
    labels = dict(_rows(folder / "image_class_labels.txt", classes.__getitem__))
    splits = dict(_rows(folder / "train_test_split.txt", {"0": "test", "1": "train"}.__getitem__))
    boxes = dict(_rows(folder / "bounding_boxes.txt", _box))
    photographers = dict(_rows(folder / "photographers.txt", str))
    parts = _parts(folder / "parts")
    appearances = {label: read_appearance(label.partition("(")[2]) for label in classes.values()}

    photos = []
    for photo_id, name in _rows(folder / "images.txt", str):
        if photo_id not in labels:
            raise DatasetError(f"{folder / 'image_class_labels.txt'} has no line for {name}.")
        path = inside(folder / "images", name)
        photos.append(
            LabelledPhoto(
                path=path,
                label=labels[photo_id],
                source=folder.name,
                split=splits.get(photo_id, "train"),
                original=f"{path.parent.name}/{path.stem}",
                box=boxes.get(photo_id),
                parts=parts.get(photo_id),
                photographer=photographers.get(photo_id, ""),
                **appearances[labels[photo_id]],
            )
        )
    return photos


def _box(text: str) -> Box:
    x, y, width, height = map(float, text.split())
    return Box(x, y, width, height)


def _parts(folder: Path) -> dict[str, Floats]:
    names = dict(_rows(folder / "parts.txt", str))

    def located(text: str) -> tuple[str, Point, bool]:
        part, x, y, visible = text.split()
        return names[part], (float(x), float(y)), visible == "1"

    points: dict[str, list[tuple[str, Point]]] = defaultdict(list)
    for photo_id, (name, point, visible) in _rows(folder / "part_locs.txt", located):
        if visible:
            points[photo_id].append((name, point))
    return {photo_id: merge_parts(found) for photo_id, found in points.items()}


def _rows[Value](table: Path, parse: Callable[[str], Value]) -> list[tuple[str, Value]]:
    """Each line's id and the parsed rest of it. A table that is absent has no rows."""
    if not table.is_file():
        return []
    rows = []
    lines = table.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    for number, line in enumerate(lines, start=1):
        if line.strip():
            key, *rest = line.strip().split(maxsplit=1)
            try:
                rows.append((key, parse("".join(rest))))
            except KeyError, ValueError:
                raise DatasetError(f"{table}, line {number}: cannot read “{line}”.") from None
    return rows
