"""Turning photo files into upright sRGB pixels."""

from ml_core.imaging.formats import PHOTO_SUFFIXES, RAW_SUFFIXES, is_clutter, is_photo, open_photo
from ml_core.imaging.limits import MAX_BYTES, MAX_PIXELS, UnreadablePhoto
from ml_core.imaging.photo import Photo

__all__ = [
    "MAX_BYTES",
    "MAX_PIXELS",
    "PHOTO_SUFFIXES",
    "RAW_SUFFIXES",
    "Photo",
    "UnreadablePhoto",
    "is_clutter",
    "is_photo",
    "open_photo",
]
