"""A finished plate."""

from dataclasses import dataclass
from io import BytesIO
from typing import Literal

import numpy as np
from PIL import Image

from ml_core.arrays import Floats, Pixels

type Kind = Literal["composite", "sketch", "outline"]
SIDE = 400


@dataclass(frozen=True)
class Painting:
    kind: Kind
    pixels: Pixels
    """With a fourth channel for opacity."""
    parts: Floats
    colours: Floats
    """CIELAB at each part; NaN where it is hidden or no photo showed it."""
    photos: tuple[str, ...] = ()
    """Keys of the specimens painted into it, starting with the one that the rest were fitted to."""
    largest_share: float = 0
    """The most that a composite owes to one photo."""
    plumage: str = ""

    def to_webp(self) -> bytes:
        stream = BytesIO()
        Image.fromarray(self.pixels).save(stream, "WEBP", quality=86, alpha_quality=80, method=4)
        return stream.getvalue()


def read_picture(content: bytes) -> Pixels:
    return np.asarray(Image.open(BytesIO(content)).convert("RGBA"))


def on_background(pixels: Pixels, colour: tuple[int, int, int], margin: int = 0) -> Pixels:
    height, width = pixels.shape[:2]
    sheet = Image.new("RGB", (width + 2 * margin, height + 2 * margin), colour)
    picture = Image.fromarray(pixels)
    sheet.paste(picture, (margin, margin), picture)
    return np.asarray(sheet)
