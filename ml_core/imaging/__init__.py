"""Turning photo files into upright sRGB pixels."""

from ml_core.imaging.photo import Photo, open_photo

__all__ = ["Photo", "open_photo"]
