"""Learning a new detector from the site's photos that have labelled parts."""

import hashlib
from functools import partial
from pathlib import Path

from django.conf import settings

from birdsnap.training.report import TrainingError
from ml_core.imaging import open_photo
from ml_core.progress import Progress
from ml_core.recogniser.detector_training import fit_detector, split_no_bird
from ml_core.recogniser.scenes import Scene, SceneSource
from species.models import ReferencePhoto
from species.releases import networks

FEWEST = 20


def learn_detector(no_bird_folder: Path, progress: Progress) -> Path:
    frames: list[SceneSource] = []
    crops: list[SceneSource] = []
    unlabelled: list[SceneSource] = []
    inputs = hashlib.sha256()
    # Digests put the photos in an order that is both shuffled and repeatable.
    for photo in ReferencePhoto.objects.for_training().defer("descriptor").order_by("digest"):
        inputs.update(photo.digest.encode())
        box = photo.bird_box()
        if not (box and photo.parts_labelled):
            unlabelled.append(partial(_unlabelled_scene, photo))
        elif box.area < 0.9 * photo.width * photo.height:
            frames.append(partial(_labelled_scene, photo))
        else:
            crops.append(partial(_labelled_scene, photo))
    empty = split_no_bird(no_bird_folder)[0]
    if min(len(frames), len(empty)) < FEWEST:
        raise TrainingError(
            f"A detector needs at least {FEWEST} whole photos with a labelled box and parts, and "
            f"{2 * FEWEST} with no bird. There are {len(frames)} and {2 * len(empty)}."
        )
    inputs.update(repr([path.name for path in empty]).encode())
    work = settings.BIRDSNAP_HOME / "training" / inputs.hexdigest()[:16]
    scenes = [partial(_empty_scene, path) for path in empty]
    return fit_detector(frames, crops, unlabelled, scenes, networks(threads=1), work, progress)


def _labelled_scene(photo: ReferencePhoto) -> Scene:
    return Scene(photo.open_photo(), photo.bird_box(), photo.parts_array())


def _unlabelled_scene(photo: ReferencePhoto) -> Scene:
    return Scene(photo.open_photo())


def _empty_scene(path: Path) -> Scene:
    return Scene(open_photo(path), has_bird=False)
