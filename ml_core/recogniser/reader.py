"""From a photo to its bird's box, parts and descriptor: all that retraining leaves alone."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ml_core.arrays import Floats, Ints
from ml_core.backbone import BASE, SMALL, Backbone
from ml_core.geometry import Box
from ml_core.imaging import Photo
from ml_core.recogniser.answer import Clicks
from ml_core.recogniser.descriptor import Compressor, pool
from ml_core.recogniser.finder import BirdFinder, FinderWeights, look
from ml_core.recogniser.part_detector import PartDetector

BIRD_TOKENS = 256


@dataclass(frozen=True)
class Detector:
    finder: FinderWeights
    parts: PartDetector
    compressor: Compressor


@dataclass(frozen=True)
class Reading:
    box: Box
    places: Floats
    """The likeliest place of each part in the photo, hidden or not."""
    visibility: Floats
    descriptor: Ints
    others: list[Box] = field(default_factory=list)

    @property
    def parts(self) -> Floats:
        return np.where(self.visibility[:, None] > 0.5, self.places, np.nan)


class Networks:
    def __init__(self, cache_dir: Path, threads: int | None = None, quantised: bool = True) -> None:
        self.small = Backbone(SMALL, cache_dir, threads, quantised)
        self.base = Backbone(BASE, cache_dir, threads, quantised)


class BirdReader:
    def __init__(self, detector: Detector, networks: Networks) -> None:
        self._detector, self._networks = detector, networks
        self._finder = BirdFinder(detector.finder, networks.small)

    def read(self, photo: Photo, clicks: Clicks | None = None) -> Reading | None:
        """Find the bird and read it. None when there is no bird."""
        finding = self._finder.find(photo, clicks or Clicks())
        if finding is None:
            return None
        return self.read_box(photo, finding.box.clipped(photo.frame), finding.others)

    def read_known_bird(self, photo: Photo, box: Box | None = None) -> Reading:
        """Read a photo that is known to hold a bird: the whole frame, should the finder miss it."""
        if box and (inside := box.clipped(photo.frame)).area:
            return self.read_box(photo, inside)
        return self.read(photo) or self.read_box(photo, photo.frame)

    def read_box(self, photo: Photo, box: Box, others: list[Box] | None = None) -> Reading:
        tokens = look(self._networks.base, photo, box, BIRD_TOKENS)
        detection = self._detector.parts.detect(tokens)
        descriptor = self._detector.compressor.compress(pool(tokens, detection.heat))
        places = detection.places * box[2:] + box[:2]
        return Reading(box, places, detection.visibility, descriptor, others or [])
