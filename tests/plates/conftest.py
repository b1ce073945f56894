from functools import cache, partial

import numpy as np
import pytest
from django.conf import settings

from fieldmarks.plates.studio import painter_file
from ml_core.array_files import load_arrays
from ml_core.backbone import SMALL, Backbone
from ml_core.datasets import read_dataset
from ml_core.imaging import open_photo
from ml_core.plates.foreground import Foreground
from ml_core.plates.painter import Painter
from ml_core.plates.specimens import Specimen


@pytest.fixture(scope="session")
def painter():
    """The real painter, which reads each picture only once in the whole run."""
    backbone = Backbone(SMALL, settings.MODEL_CACHE_DIR, threads=1)

    @cache
    def tokens(content, shape):
        return backbone(np.frombuffer(content, np.uint8).reshape(shape))

    return Painter(
        lambda pixels: tokens(pixels.tobytes(), pixels.shape),
        load_arrays(painter_file("foreground.npz"), Foreground),
    )


@pytest.fixture(scope="session")
def cub(shared_data):
    """Gives the training photos of the CUB class with a number."""
    photos = read_dataset(shared_data / "photos" / "cub-crops")
    return lambda number: [
        photo
        for photo in photos
        if photo.split == "train" and photo.path.parent.name.startswith(f"{number:03}.")
    ]


@pytest.fixture(scope="session")
def specimens(cub):
    return lambda number: [
        Specimen(photo.path.name, partial(open_photo, photo.path), photo.box, photo.parts)
        for photo in cub(number)
    ]
