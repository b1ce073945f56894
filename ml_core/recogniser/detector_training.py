"""Learning the finder, the part detector and the descriptor's axes."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ml_core.array_files import load_arrays, save_arrays
from ml_core.arrays import Floats
from ml_core.backbone import Tokens
from ml_core.imaging import PHOTO_SUFFIXES
from ml_core.progress import Progress
from ml_core.recogniser.answer import Clicks
from ml_core.recogniser.descriptor import fit_compressor, pool
from ml_core.recogniser.finder import BirdFinder, FinderWeights, look
from ml_core.recogniser.finder_training import fit_finder
from ml_core.recogniser.part_detector import PartDetector, fit_part_detector
from ml_core.recogniser.reader import BIRD_TOKENS, Detector, Networks
from ml_core.recogniser.scenes import SceneSource, varied_scenes

MOST_FOR_PARTS = 7000
"""Their tokens are all held in memory, at 0.4 MB a photo."""
MOST_OF_A_KIND = 600


def split_no_bird(folder: Path) -> tuple[list[Path], list[Path]]:
    """Photos without a bird, by name: every other one to learn from, and the rest to test on."""
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in PHOTO_SUFFIXES)
    return paths[::2], paths[1::2]


def fit_detector(
    frames: Sequence[SceneSource],
    crops: Sequence[SceneSource],
    unlabelled: Sequence[SceneSource],
    empty: Sequence[SceneSource],
    networks: Networks,
    work: Path,
    progress: Progress,
) -> Path:
    """Give the detector's file.

    ``frames`` and ``crops`` have a box and parts, with and without room around the bird.
    Each stage is saved in ``work``, and is not learned again if found there.
    """
    work.mkdir(parents=True, exist_ok=True)
    finder_file, parts_file, whole_file = (work / f"{n}.npz" for n in ("finder", "parts", "whole"))
    if whole_file.exists():
        return whole_file
    labelled = [*crops, *frames][:MOST_FOR_PARTS]
    if not finder_file.exists():
        birds = [source for kind in (frames, crops, unlabelled) for source in kind[:MOST_OF_A_KIND]]
        scenes = varied_scenes(birds, empty, partial(progress, "Looking at whole photos"))
        report = partial(progress, "Learning to find birds")
        save_arrays(finder_file, fit_finder(scenes, networks.small, report))
    weights = load_arrays(finder_file, FinderWeights)
    finder = BirdFinder(weights, networks.small)

    def birds_of(sources: Sequence[SceneSource], stage: str) -> Iterator[tuple[Tokens, Floats]]:
        for done, source in enumerate(sources, start=1):
            scene = source()
            found = scene.box or getattr(finder.find(scene.photo, Clicks()), "box", None)
            box = (found or scene.photo.frame).clipped(scene.photo.frame)
            places = np.empty(0) if scene.parts is None else (scene.parts - box[:2]) / box[2:]
            yield look(networks.base, scene.photo, box, BIRD_TOKENS), places
            progress(stage, done, len(sources))

    if not parts_file.exists():
        examples = birds_of(labelled, "Looking at labelled parts")
        save_arrays(parts_file, fit_part_detector(examples, partial(progress, "Learning parts")))
    parts = load_arrays(parts_file, PartDetector)

    varied = [*labelled[: 5 * MOST_OF_A_KIND], *unlabelled[: 5 * MOST_OF_A_KIND]]
    pools = [
        pool(tokens, parts.detect(tokens).heat)
        for tokens, _ in birds_of(varied, "Learning the descriptor")
    ]
    save_arrays(whole_file, Detector(weights, parts, fit_compressor(np.array(pools))))
    return whole_file
