"""EXIF's eight orientations."""

from PIL import Image

from ml_core.geometry import Box

_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_SIDEWAYS = {5, 6, 7, 8}
_STORED_RIGHT_TO_LEFT = {2, 3, 7, 8}
_STORED_BOTTOM_TO_TOP = {3, 4, 6, 7}


def turned_size(size: tuple[int, int], orientation: int) -> tuple[int, int]:
    """An upright size as stored, or a stored size upright."""
    return (size[1], size[0]) if orientation in _SIDEWAYS else size


def stored_region(region: Box, stored_size: tuple[int, int], orientation: int) -> Box:
    """Where a region of the upright photo lies among the stored pixels."""
    x, y, width, height = region
    if orientation in _SIDEWAYS:
        x, y, width, height = y, x, height, width
    if orientation in _STORED_RIGHT_TO_LEFT:
        x = stored_size[0] - x - width
    if orientation in _STORED_BOTTOM_TO_TOP:
        y = stored_size[1] - y - height
    return Box(x, y, width, height)


def upright(image: Image.Image, orientation: int) -> Image.Image:
    return image.transpose(_TO_UPRIGHT[orientation]) if orientation in _TO_UPRIGHT else image
