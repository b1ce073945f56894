"""JPEG, with its MPO and motion-photo relatives, decoded at a half, a quarter or an eighth."""

import re
from io import BytesIO
from typing import BinaryIO

from PIL import Image

from ml_core.imaging.decoder import Decoded, stream
from ml_core.imaging.limits import DAMAGED, UnreadablePhoto
from ml_core.imaging.standard import StandardDecoder

# Reading the compressed data is most of the cost at any scale, so a photo is best read once, at
# a size that also serves the closer look at the bird that follows the look at the whole frame.
_FIRST_LONGER_SIDE = 1500
# Keeps a 200 MP photo at half size, and within 200 MB.
_MOST_PIXELS = 110_000_000

_END_MARKER = b"\xff\xd9"
_LAST_SCAN_OF_A_CHANNEL = re.compile(rb"\xff\xda\x00\x08\x01..[\x01-\x3f]\x3f[\x00\x10]", re.DOTALL)


class JpegDecoder(StandardDecoder):
    def decode(self, scale: float) -> Decoded:
        width, height = self.size
        least = 2 if width * height > _MOST_PIXELS else 1
        scale = max(scale, _FIRST_LONGER_SIDE / max(width, height))
        shrink = next((by for by in (8, 4, 2) if by * scale <= 1), least)
        try:
            with stream(self._source) as file:
                image = self._load(file, shrink)
        except OSError:
            image = self._load_without_end_marker(shrink)
        shrink = round(max(width, height) / max(image.size))
        to_srgb = self._to_srgb(image, image.mode)
        return Decoded(image, (1 / shrink, 1 / shrink), shrink <= least, to_srgb)

    def _load(self, file: BinaryIO, shrink: int) -> Image.Image:
        image = Image.open(file, formats=self._formats)
        image.draft(None, (max(image.width // shrink, 1), max(image.height // shrink, 1)))
        image.load()
        return image

    def _load_without_end_marker(self, shrink: int) -> Image.Image:
        """Supply the marker, and refuse the photo if more than the marker was missing."""
        with stream(self._source) as file:
            content = file.read()
        image = self._load(BytesIO(content + _END_MARKER), shrink)
        if image.info.get("progressive"):
            whole = len(_LAST_SCAN_OF_A_CHANNEL.findall(content)) >= len(image.getbands())
        else:
            # libjpeg fills the blocks that it never received with middle grey.
            corner = image.crop((image.width - 1, image.height - 1, *image.size)).tobytes()
            whole = not set(corner) <= {127, 128}
        if not whole:
            raise UnreadablePhoto(DAMAGED)
        return image
