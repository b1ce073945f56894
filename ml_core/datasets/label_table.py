"""``labels.csv``: a row a photo, with at least its file and its species."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from ml_core.datasets.labelled_photo import DatasetError, LabelledPhoto, inside
from ml_core.datasets.plumage import read_appearance

TABLE = "labels.csv"
_FILE = ("file", "filename", "path", "filepath", "image", "photo")
_SPECIES = ("speciescode", "species", "scientificname", "commonname", "label", "name")
_SPLITS = {
    **dict.fromkeys(("", "train", "training", "val", "valid", "validation"), "train"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_INITIALS = {"m": "male", "f": "female"}


def has_label_table(folder: Path) -> bool:
    return (folder / TABLE).is_file()


def read_label_table(folder: Path) -> list[LabelledPhoto]:
    table = folder / TABLE
    try:
        text = table.read_text(encoding="utf-8-sig")
        return [_photo(folder, row, f"{table}, line {line}") for line, row in _rows(table, text)]
    except UnicodeDecodeError:
        raise DatasetError(f"{table} is not UTF-8 text. Save it as “CSV UTF-8”.") from None
    except csv.Error as error:
        raise DatasetError(f"{table} is not a valid CSV file: {error}.") from None


def _photo(folder: Path, row: dict[str, str], where: str) -> LabelledPhoto:
    def first(*columns: str) -> str:
        return next((row[column] for column in columns if row.get(column)), "")

    if not first(*_FILE) or not first(*_SPECIES):
        raise DatasetError(f"{where}: each row needs a file and a species.")
    split = _SPLITS.get(first("split").lower())
    if split is None:
        raise DatasetError(f"{where}: the split is “{row['split']}”; write train or test.")
    described = read_appearance(first("sourcelabel", *_SPECIES))
    label, *other_labels = filter(None, map(row.get, _SPECIES))
    sex = first("sex").lower()
    return LabelledPhoto(
        path=inside(folder, first(*_FILE)),
        label=label,
        other_labels=tuple(other_labels),
        source=first("source") or folder.name,
        split=split,
        sex=read_appearance(_INITIALS.get(sex, sex))["sex"] or described["sex"],
        age=read_appearance(first("age"))["age"] or described["age"],
        plumage=first("plumage") or described["plumage"],
        photographer=first("photographer", "author"),
        licence=first("licence", "license"),
        link=first("link", "url"),
    )


def _rows(table: Path, text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Rows under the header, which is the first line to name a file and a species column."""
    lines = io.StringIO(text)
    for header_line, line in enumerate(lines, start=1):
        for delimiter in ",;\t|":
            header = _columns(next(csv.reader([line], delimiter=delimiter), []))
            if not set(header) & set(_FILE) or not set(header) & set(_SPECIES):
                continue
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
            for cells in reader:
                number = header_line + reader.line_num
                cells = [cell.strip() for cell in cells]
                if any(cells[len(header) :]):
                    raise DatasetError(f"{table}, line {number}: more cells than columns.")
                if any(cells) and _columns(cells) != header:
                    yield number, dict(zip(header, cells, strict=False))
            return
    raise DatasetError(f"{table} needs a header line with the columns “file” and “species”.")


def _columns(cells: list[str]) -> list[str]:
    return [re.sub(r"[^a-z]", "", cell.lower()) for cell in cells]
