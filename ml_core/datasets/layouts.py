from pathlib import Path

from ml_core.datasets.birdsnap import is_birdsnap, read_birdsnap
from ml_core.datasets.cub import is_cub, read_cub
from ml_core.datasets.label_table import has_label_table, read_label_table
from ml_core.datasets.labelled_photo import DatasetError, LabelledPhoto
from ml_core.datasets.species_folders import read_species_folders

_LAYOUTS = ((is_cub, read_cub), (is_birdsnap, read_birdsnap), (has_label_table, read_label_table))


def read_dataset(folder: Path) -> list[LabelledPhoto]:
    """Every photo that ``folder`` lists, in its own order. No photo is opened.

    The layout is CUB's or NABirds', Birdsnap's, ``labels.csv``, or else a folder a species. Tables
    are also found one folder down, where unpacking an archive leaves them.
    """
    if not folder.is_dir():
        raise DatasetError(f"{folder} is not a folder.")
    folder = folder.resolve()
    photos = _read_tables(folder)
    if photos is None:
        nested = [_read_tables(child) for child in sorted(folder.iterdir()) if child.is_dir()]
        photos = [photo for found in nested for photo in found or ()]
        photos = photos or read_species_folders(folder)
    if not photos:
        raise DatasetError(f"{folder} holds no photos.")
    return photos


def _read_tables(folder: Path) -> list[LabelledPhoto] | None:
    return next((read(folder) for matches, read in _LAYOUTS if matches(folder)), None)
