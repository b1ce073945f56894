"""Reading test photos with the active release's detector. The results are kept for the next run."""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from django.conf import settings

from ml_core.array_files import load_arrays, save_arrays
from ml_core.arrays import Bools, Floats, Ints
from ml_core.cores import usable_cores
from ml_core.datasets import LabelledPhoto
from ml_core.geometry import PARTS, Box
from ml_core.imaging import open_photo
from ml_core.progress import Progress
from ml_core.recogniser import blobs, finder, reader
from ml_core.recogniser.descriptor import LENGTH
from ml_core.recogniser.reader import BirdReader, Reading
from ml_core.release import checksum
from species.releases import active_recogniser

_NOTHING = Reading(
    Box(0, 0, 0, 0), np.zeros((len(PARTS), 2)), np.zeros(len(PARTS)), np.zeros(LENGTH, np.int8)
)


@dataclass(frozen=True)
class Readings:
    found: Bools
    vectors: Ints
    places: Floats
    visibility: Floats

    def descriptors(self) -> Floats:
        return active_recogniser(threads=1).detector.compressor.expand(self.vectors)


def read_each(
    manner: str,
    paths: Sequence[Path],
    read: Callable[[BirdReader, int], Reading | None],
    progress: Progress,
    boxes: Sequence[Box | None] = (),
) -> Readings:
    """``manner`` names what ``read`` does to the photo at an index, and keys the cache."""
    recogniser = active_recogniser(threads=1)
    code = [Path(str(module.__file__)) for module in (blobs, finder, reader)]
    files = map(checksum, [*code, *paths])
    key = " ".join([manner, recogniser.release.descriptor_version, repr(boxes), *files])
    cache = (
        settings.BIRDSNAP_CACHE / "evaluation" / f"{hashlib.sha256(key.encode()).hexdigest()}.npz"
    )
    if not cache.exists():
        readings = []
        with ThreadPoolExecutor(usable_cores()) as pool:
            for reading in pool.map(lambda i: read(recogniser.reader, i), range(len(paths))):
                readings.append(reading or _NOTHING)
                progress(f"Reading {manner}", len(readings), len(paths))
        columns = [(r is not _NOTHING, r.descriptor, r.places, r.visibility) for r in readings]
        cache.parent.mkdir(parents=True, exist_ok=True)
        save_arrays(cache, Readings(*map(np.array, zip(*columns, strict=True))))
    return load_arrays(cache, Readings)


def read_whole(paths: Sequence[Path], progress: Progress) -> Readings:
    """As an upload with no clicks is read."""
    return read_each(
        "whole photos", paths, lambda reader, i: reader.read(open_photo(paths[i])), progress
    )


def read_boxes(photos: Sequence[LabelledPhoto], progress: Progress) -> Readings:
    def read(reader: BirdReader, index: int) -> Reading:
        return reader.read_known_bird(open_photo(photos[index].path), photos[index].box)

    return read_each(
        "given boxes",
        [photo.path for photo in photos],
        read,
        progress,
        [photo.box for photo in photos],
    )


def read_fairly(photos: Sequence[LabelledPhoto], progress: Progress) -> Readings:
    """As uploads, unless the collection is cut to its boxes, where there is no bird to find."""
    if are_cut_to_boxes(photos):
        return read_boxes(photos, progress)
    return read_whole([photo.path for photo in photos], progress)


def are_cut_to_boxes(photos: Sequence[LabelledPhoto]) -> bool:
    return all(
        one.box and one.box.overlap(open_photo(one.path).frame) > 0.99 for one in photos[:20]
    )
