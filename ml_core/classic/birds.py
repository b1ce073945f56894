"""A bird cut from its photo, ready to be aligned many times."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from ml_core.arrays import Floats, Ints, Pixels
from ml_core.classic.alignment import HEIGHT, WIDTH, Alignment, Pose, bird_size
from ml_core.geometry import Box
from ml_core.imaging import Photo

LARGEST_BIRD = 320
"""Pixels between the farthest parts. More detail than this is lost in the crops."""
MARGIN = 0.2
LEVELS = 3


class Bird:
    """The bird and a margin round it. ``pose`` is in the pixels of this cutting."""

    def __init__(self, photo: Photo, parts: Floats) -> None:
        size = bird_size(parts)
        region = photo.frame
        if size:
            around = Box.from_corners(*np.nanmin(parts, axis=0), *np.nanmax(parts, axis=0))
            left, top, width, height = around.grown(MARGIN * size).clipped(photo.frame)
            if min(width, height) >= 1:
                corners = int(left), int(top), math.ceil(left + width), math.ceil(top + height)
                region = Box.from_corners(*corners).clipped(photo.frame)
        scale = min(1, LARGEST_BIRD / (size or region.longer_side))
        shape = math.ceil(region.width * scale), math.ceil(region.height * scale)
        self.pixels = photo.render(region, *shape)
        self.pose = Pose((parts - region[:2]) * shape / region[2:])
        self._levels = [self.pixels]
        for _ in range(LEVELS - 1):
            self._levels.append(np.asarray(cv2.pyrDown(self._levels[-1]), np.uint8))

    def crop(self, alignment: Alignment) -> Pixels:
        """The aligned crop, read from a smaller copy where it would otherwise alias."""
        level = min(max(int(math.log2(abs(alignment.step)) + 0.25), 0), LEVELS - 1)
        corner, right, down = alignment.to_photo(np.array([0.5 + 0.5j, 1.5 + 0.5j, 0.5 + 1.5j]))
        columns = np.array([right - corner, down - corner, corner - (0.5 + 0.5j)]) / 2**level
        crop = cv2.warpAffine(
            self._levels[level],
            np.stack([columns.real, columns.imag]),
            (WIDTH, HEIGHT),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return np.asarray(crop, np.uint8)


def aligned_crops(birds: Sequence[Bird], first: int, second: int) -> tuple[Ints, Pixels]:
    """The indices of the birds that show both parts, and their crops."""
    crops = {
        index: bird.crop(alignment)
        for index, bird in enumerate(birds)
        if (alignment := bird.pose.align(first, second))
    }
    stacked = np.array([*crops.values()], np.uint8).reshape(-1, HEIGHT, WIDTH, 3)
    return np.array([*crops], int), stacked
