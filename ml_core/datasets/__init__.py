"""Reading collections of labelled photos, in whichever layout they come."""

from ml_core.datasets.archives import unpacked
from ml_core.datasets.labelled_photo import DatasetError, LabelledPhoto
from ml_core.datasets.layouts import read_dataset

__all__ = ["DatasetError", "LabelledPhoto", "read_dataset", "unpacked"]
