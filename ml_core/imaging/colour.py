"""Bringing pixels to 8-bit sRGB from whichever space the file declares."""

from collections.abc import Callable
from functools import lru_cache, partial
from io import BytesIO

import numpy as np
from PIL import Image, ImageCms

from ml_core.arrays import Floats
from ml_core.imaging.decoder import ToSrgb

type Primaries = tuple[tuple[float, float], tuple[float, float], tuple[float, float]]

# Chromaticities of red, green and blue. All four spaces share the D65 white.
_D65 = (0.3127, 0.3290)
_SRGB: Primaries = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
_ADOBE_RGB: Primaries = ((0.64, 0.33), (0.21, 0.71), (0.15, 0.06))
_DISPLAY_P3: Primaries = ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060))
_BT2020: Primaries = ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046))

_DIFFUSE_WHITE_NITS = 203  # ITU-R BT.2408
_KNEE = 0.75


def opaque_eight_bit(image: Image.Image, bits: int = 16) -> Image.Image:
    """The image in a mode that resamples well: grey, RGB or CMYK, with transparency on white."""
    if image.mode.startswith(("I", "F")):
        white = 1 if image.mode == "F" else 2**bits - 1
        levels = np.asarray(image, np.float32) * (255 / white)
        return Image.fromarray(np.nan_to_num(levels).clip(0, 255).round().astype(np.uint8))
    if image.has_transparency_data:
        layer = image.convert("RGBA")
        paper = Image.new("RGB", image.size, "white")
        paper.paste(layer, mask=layer)
        return paper
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def assume_srgb(image: Image.Image) -> Image.Image:
    return image if image.mode == "RGB" else image.convert("RGB")


@lru_cache(maxsize=16)
def from_icc_profile(profile: bytes, mode: str) -> ToSrgb:
    """A conversion by an embedded profile. One that is broken, or for another mode, is ignored."""
    try:
        embedded = ImageCms.ImageCmsProfile(BytesIO(profile))
        if mode == "RGB" and ImageCms.getProfileDescription(embedded).startswith("sRGB IEC"):
            return assume_srgb
        return ImageCms.buildTransform(embedded, ImageCms.createProfile("sRGB"), mode, "RGB").apply
    except OSError, ImageCms.PyCMSError:
        return assume_srgb


def from_adobe_rgb(image: Image.Image) -> Image.Image:
    return _convert(image, _ADOBE_RGB, lambda signal: signal ** (563 / 256))


def from_code_points(primaries: int, transfer: int) -> ToSrgb:
    """A conversion from the ITU-T H.273 numbers that HEIF and AVIF give in place of a profile."""
    gamut = {9: _BT2020, 12: _DISPLAY_P3}.get(primaries, _SRGB)
    to_light = {16: _pq_to_light, 18: _hlg_to_light}.get(transfer, _srgb_to_light)
    if gamut is _SRGB and to_light is _srgb_to_light:
        return assume_srgb
    return partial(_convert, primaries=gamut, to_light=to_light)


def _convert(
    image: Image.Image, primaries: Primaries, to_light: Callable[[Floats], Floats]
) -> Image.Image:
    light = to_light(np.linspace(0, 1, 256, dtype=np.float32))[np.asarray(assume_srgb(image))]
    matrix = np.linalg.solve(_to_xyz(_SRGB), _to_xyz(primaries)).astype(np.float32)
    light = (light @ matrix.T).clip(0, 1)
    signal = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return Image.fromarray((255 * signal).round().astype(np.uint8))


def _to_xyz(primaries: Primaries) -> Floats:
    xyz = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*primaries, _D65)]).T
    matrix: Floats = xyz[:, :3] * np.linalg.solve(xyz[:, :3], xyz[:, 3])
    return matrix


def _srgb_to_light(signal: Floats) -> Floats:
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def _pq_to_light(signal: Floats) -> Floats:
    """SMPTE ST 2084."""
    root = signal ** (1 / 78.84375)
    share = (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (16384 / 2610)
    return _roll_off_highlights(share * 10_000 / _DIFFUSE_WHITE_NITS)


def _hlg_to_light(signal: Floats) -> Floats:
    """ITU-R BT.2100, shown on its reference display of 1,000 nits."""
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    scene = np.where(signal <= 0.5, signal**2 / 3, bright)
    return _roll_off_highlights(scene**1.2 * 1000 / _DIFFUSE_WHITE_NITS)


def _roll_off_highlights(light: Floats) -> Floats:
    return np.where(light < _KNEE, light, _KNEE + (1 - _KNEE) * np.tanh(light - _KNEE))
