from dataclasses import dataclass
from pathlib import Path

from ml_core.arrays import Floats
from ml_core.geometry import Box


class DatasetError(Exception):
    """The collection cannot be read; the message names the file and the cause."""


@dataclass(frozen=True, eq=False)
class LabelledPhoto:
    """A photo and what its collection says of it. Text that is unknown is empty.

    ``label`` is the species in the collection's own words; where it names no species, one of
    ``other_labels`` may. ``original`` is shared by photos cut from one exposure. ``parts`` is
    (12, 2), NaN where hidden.
    """

    path: Path
    label: str
    source: str
    split: str = "train"
    other_labels: tuple[str, ...] = ()
    original: str = ""
    box: Box | None = None
    parts: Floats | None = None
    sex: str = ""
    age: str = ""
    plumage: str = ""
    photographer: str = ""
    licence: str = ""
    link: str = ""


def inside(folder: Path, name: str) -> Path:
    """The file that a collection's table calls ``name``, which may not lie outside it."""
    relative = Path(name.replace("\\", "/"))
    if relative.is_absolute():
        if relative.is_relative_to(folder) and ".." not in relative.parts:
            return relative
    elif ".." not in relative.parts:
        return folder / relative
    raise DatasetError(f"“{name}” is outside {folder}. Give paths from that folder.")
