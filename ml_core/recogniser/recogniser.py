from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ml_core.geometry import PARTS
from ml_core.imaging import Photo
from ml_core.recogniser.answer import Answer, Clicks, Whereabouts
from ml_core.recogniser.namer import Namer
from ml_core.recogniser.reader import BirdReader, Detector, Networks
from ml_core.release import DETECTOR, Release


class Recogniser:
    """Names birds with one release. Threads may share it."""

    def __init__(self, release: Release, networks: Networks) -> None:
        self.release = release
        self.detector = release.load(DETECTOR, Detector)
        self.reader = BirdReader(self.detector, networks)
        self.namer = Namer(release)

    def identify(
        self,
        photos: Sequence[Photo],
        clicks: Clicks | None = None,
        whereabouts: Whereabouts | None = None,
        top: int = 5,
    ) -> Answer:
        """One answer for photos of one bird. The clicks are on the first."""
        first = self.reader.read(photos[0], clicks)
        readings = [one for one in (first, *map(self.reader.read, photos[1:])) if one]
        if not readings:
            return Answer("no_bird", self.release.id)
        descriptors = np.array([reading.descriptor for reading in readings])
        answer = self.namer.name(self.detector.compressor.expand(descriptors), whereabouts, top)
        if first is None:
            return answer
        parts = {
            name: (x, y)
            for name, (x, y) in zip(PARTS, first.parts.tolist(), strict=True)
            if not np.isnan(x)
        }
        return replace(answer, box=first.box, parts=parts, other_birds=first.others)
