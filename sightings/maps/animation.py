"""A species' year as 48 small pictures, whose pixels are shades from 0 (absent) to 7.

Stored and sent gzipped, each week as its change from the week before.
"""

import gzip
import zlib
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from ml_core.arrays import Floats
from ml_core.ranges import WEEKS

PIXELS = 96
# Lightness changes steadily along each ramp, so it reads the same without colour vision.
_WARM_TO_DEEP = ("#f5b855", "#ec8f45", "#d9634a", "#b53f5c", "#832a68", "#4b1d63")
_DEEP_TO_BRIGHT = ("#853883", "#b4457c", "#d9606a", "#f08a55", "#f9b856", "#fbe98a")
RAMPS = {
    "light": ("#f6d87900", "#f6d879b0", *_WARM_TO_DEEP),
    "dark": ("#55307a00", "#55307ab0", *_DEEP_TO_BRIGHT),
}
DARKEST = len(RAMPS["light"]) - 1


def shades_of(fraction: Floats) -> NDArray[np.uint8]:
    """Shades follow the square root of a frequency, given as a fraction of the legend's top."""
    return np.asarray(np.minimum(np.sqrt(fraction) * DARKEST, DARKEST), np.uint8)


def least_fraction(shade: int) -> float:
    return (shade / DARKEST) ** 2


def pack(shades: NDArray[np.uint8]) -> bytes:
    gzipper = zlib.compressobj(wbits=31, strategy=zlib.Z_RLE)
    return (
        gzipper.compress(np.diff(shades, axis=0, prepend=np.uint8(0)).tobytes()) + gzipper.flush()
    )


def unpack(animation: bytes) -> NDArray[np.uint8]:
    changes = np.frombuffer(gzip.decompress(animation), np.uint8).reshape(WEEKS, PIXELS, PIXELS)
    return changes.cumsum(axis=0, dtype=np.uint8)


def week_picture(animation: bytes, week: int, theme: str) -> bytes:
    """One week as a PNG, for readers without JavaScript."""
    colours = np.array([ImageColor.getcolor(colour, "RGBA") for colour in RAMPS[theme]], np.uint8)
    encoded = BytesIO()
    Image.fromarray(colours[unpack(animation)[week]]).save(encoded, "PNG")
    return encoded.getvalue()
