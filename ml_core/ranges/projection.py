"""Lambert's azimuthal equal-area projection, onto a square sheet that holds North America.

Points on the sheet are (x, y) from its top left corner.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ml_core.arrays import Floats

SHEET = 1000
KM_PER_UNIT = 8.0
_RADIUS = 6371.0 / KM_PER_UNIT
_CENTRE_X, _CENTRE_Y = 480.0, 525.0
_CENTRE_LONGITUDE = -100.0
_SIN, _COS = np.sin(np.radians(45.0)), np.cos(np.radians(45.0))


class Frame(NamedTuple):
    """A square part of the sheet."""

    x: int
    y: int
    size: int

    def places(self, pixels: int) -> tuple[Floats, Floats]:
        """The latitude and longitude of each pixel of a picture of the frame."""
        steps = (np.arange(pixels) + 0.5) * self.size / pixels
        return unproject(*np.meshgrid(self.x + steps, self.y + steps))


WHOLE_SHEET = Frame(0, 0, SHEET)


def project(latitude: ArrayLike, longitude: ArrayLike) -> tuple[Floats, Floats]:
    north, east = np.radians(latitude), np.radians(np.subtract(longitude, _CENTRE_LONGITUDE))
    nearness = 1 + _SIN * np.sin(north) + _COS * np.cos(north) * np.cos(east)
    scale = _RADIUS * np.sqrt(2 / np.maximum(nearness, 1e-12))
    x = scale * np.cos(north) * np.sin(east)
    y = scale * (_COS * np.sin(north) - _SIN * np.cos(north) * np.cos(east))
    return _CENTRE_X + x, _CENTRE_Y - y


def unproject(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    right, up = np.subtract(x, _CENTRE_X) / _RADIUS, np.subtract(_CENTRE_Y, y) / _RADIUS
    squared = right**2 + up**2
    cosine, shrink = 1 - squared / 2, np.sqrt(1 - squared / 4)
    north = np.arcsin(cosine * _SIN + up * shrink * _COS)
    east = np.arctan2(right * shrink, cosine * _COS - up * shrink * _SIN)
    return np.degrees(north), (np.degrees(east) + _CENTRE_LONGITUDE + 180) % 360 - 180
