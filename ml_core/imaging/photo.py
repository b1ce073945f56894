from io import BytesIO

import numpy as np
from PIL import Image

from ml_core.arrays import Pixels
from ml_core.geometry import Box
from ml_core.imaging.colour import assume_srgb
from ml_core.imaging.decoder import Decoded, Decoder
from ml_core.imaging.limits import reading
from ml_core.imaging.orientation import stored_region, turned_size, upright

# Above this many pixels, averaging blocks first makes bicubic resampling several times quicker.
_LARGE = 1_500_000
_REDUCING_GAP = 1.9


class Photo:
    """An upright photo, any region of which can be drawn at any size.

    Pixels are decoded when first drawn, no finer than the drawing needs, and kept for the next.
    Drawing therefore raises ``UnreadablePhoto`` if they turn out to be damaged.
    """

    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._decoded: Decoded | None = None
        self.width, self.height = turned_size(decoder.size, decoder.orientation)
        self.metadata = decoder.metadata

    @classmethod
    def from_pixels(cls, pixels: Pixels) -> Photo:
        return cls(_InMemory(Image.fromarray(pixels)))

    @property
    def frame(self) -> Box:
        return Box(0, 0, self.width, self.height)

    def render(self, region: Box, width: int, height: int) -> Pixels:
        """``region``, which lies inside the frame, resampled to the given size."""
        return np.asarray(self._draw(region, width, height, _REDUCING_GAP))

    def to_jpeg(self, longest_side: int, quality: int = 85) -> bytes:
        """The whole photo as an upright sRGB JPEG that carries no metadata. Never enlarged."""
        scale = min(1, longest_side / self.frame.longer_side)
        width, height = (max(1, round(side * scale)) for side in (self.width, self.height))
        by_whole_blocks = self.frame.longer_side % longest_side == 0
        image = self._draw(self.frame, width, height, 1 if by_whole_blocks else _REDUCING_GAP)
        image.info = {}  # Or Pillow would copy the file's comment.
        file = BytesIO()
        image.save(file, "JPEG", quality=quality)
        return file.getvalue()

    def _draw(self, region: Box, width: int, height: int, reducing_gap: float) -> Image.Image:
        orientation = self._decoder.orientation
        decoded = self._at_least(max(width / max(region.width, 1), height / max(region.height, 1)))
        image, (across, down) = decoded.image, decoded.scale
        stored = stored_region(region, self._decoder.size, orientation)
        corners = (
            max(stored.x * across, 0),
            max(stored.y * down, 0),
            min(stored.right * across, image.width),
            min(stored.bottom * down, image.height),
        )
        drawn = image.resize(
            turned_size((width, height), orientation),
            Image.Resampling.BICUBIC,
            corners,
            reducing_gap=reducing_gap if image.width * image.height > _LARGE else None,
        )
        return decoded.to_srgb(upright(drawn, orientation))

    def _at_least(self, scale: float) -> Decoded:
        if not (self._decoded and (self._decoded.finest or min(self._decoded.scale) >= scale)):
            with reading():
                self._decoded = self._decoder.decode(min(scale, 1))
        return self._decoded


class _InMemory(Decoder):
    def __init__(self, image: Image.Image) -> None:
        self._image = image
        self.size = image.size

    def decode(self, scale: float) -> Decoded:
        return Decoded.covering(self.size, self._image, assume_srgb, finest=True)
