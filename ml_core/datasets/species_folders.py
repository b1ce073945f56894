"""A folder a species, perhaps under ``train`` and ``test``, perhaps with folders by plumage."""

from pathlib import Path

from ml_core.datasets.labelled_photo import LabelledPhoto
from ml_core.datasets.plumage import read_appearance
from ml_core.imaging import PHOTO_SUFFIXES, is_clutter

_SPLIT_FOLDERS = {"train": "train", "val": "train", "valid": "train", "test": "test"}


def read_species_folders(folder: Path) -> list[LabelledPhoto]:
    """The label is the outermost folder's name. Deeper folders, and ``folder``, are the others."""
    photos = []
    for path in sorted(folder.rglob("*")):
        names = path.relative_to(folder).parts
        hidden = any(map(is_clutter, names))
        if hidden or path.suffix.lower() not in {*PHOTO_SUFFIXES, ""} or not path.is_file():
            continue
        folders = list(names[:-1])
        split = "train"
        for name in names[:-1]:
            if name.lower() in _SPLIT_FOLDERS:
                split = _SPLIT_FOLDERS[name.lower()]
                folders.remove(name)
        label, *other_labels = *folders, folder.name
        photos.append(
            LabelledPhoto(
                path=path,
                label=label,
                other_labels=tuple(other_labels),
                source=folder.name,
                split=split,
                **read_appearance(" ".join([*folders, path.stem])),
            )
        )
    return photos
