from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from ml_core.arrays import Pixels
from ml_core.geometry import Box


class Photo:
    """An upright photo, any region of which can be drawn at any size."""

    def __init__(self, image: Image.Image) -> None:
        self._image = image
        self.width, self.height = image.size

    @classmethod
    def from_pixels(cls, pixels: Pixels) -> "Photo":
        return cls(Image.fromarray(pixels))

    @property
    def frame(self) -> Box:
        return Box(0, 0, self.width, self.height)

    def render(self, region: Box, width: int, height: int) -> Pixels:
        """``region``, which lies inside the frame, resampled to the given size."""
        corners = (
            region.x,
            region.y,
            min(region.right, self.width),
            min(region.bottom, self.height),
        )
        return np.asarray(self._image.resize((width, height), Image.Resampling.BICUBIC, corners))


def open_photo(source: Path | bytes) -> Photo:
    with Image.open(BytesIO(source) if isinstance(source, bytes) else source) as image:
        return Photo(ImageOps.exif_transpose(image).convert("RGB"))
