"""What every format's reader provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from PIL import Image

type Source = Path | bytes
type ToSrgb = Callable[[Image.Image], Image.Image]


def stream(source: Source) -> BinaryIO:
    return BytesIO(source) if isinstance(source, bytes) else source.open("rb")


@dataclass(frozen=True)
class Metadata:
    """A file's unparsed metadata. ``exif`` is laid out as a TIFF file, and may be one."""

    exif: Source = b""
    xmp: bytes = b""


@dataclass(frozen=True)
class Decoded:
    """Pixels as the file stores them: not yet upright, nor sRGB, and perhaps scaled down."""

    image: Image.Image
    scale: tuple[float, float]
    """Pixels of ``image`` for each pixel of the full-size photo, across and down."""
    finest: bool
    """Whether the file has no more detail to give."""
    to_srgb: ToSrgb

    @classmethod
    def covering(
        cls, size: tuple[int, int], image: Image.Image, to_srgb: ToSrgb, *, finest: bool
    ) -> Decoded:
        return cls(image, (image.width / size[0], image.height / size[1]), finest, to_srgb)


class Decoder(ABC):
    """A photo whose headers have been read. ``size`` is as stored, before ``orientation``."""

    size: tuple[int, int]
    orientation: int = 1
    metadata: Metadata = Metadata()

    @abstractmethod
    def decode(self, scale: float) -> Decoded:
        """The cheapest pixels that are at least ``scale`` of full size, or else the finest."""
