"""Colours as a birder names them, and conversions between sRGB, CIELAB and hex."""

import numpy as np
from numpy.typing import ArrayLike

from ml_core.arrays import Bools, Floats, Ints

COLOUR_WORDS = (
    "black",
    "gray",
    "white",
    "buff",
    "brown",
    "rufous",
    "red",
    "orange",
    "yellow",
    "olive",
    "green",
    "blue",
    "purple",
    "pink",
)

# Linear sRGB to XYZ, each row scaled by the D65 white.
_TO_XYZ = np.array(
    [
        [0.433953, 0.376219, 0.189828],
        [0.212671, 0.715160, 0.072169],
        [0.017758, 0.109477, 0.872765],
    ]
)
_TO_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]])
_BLACK = np.array([16, 0, 0])
_KNEE = 6 / 29


def to_lab(rgb: ArrayLike) -> Floats:
    """sRGB (..., 3) from 0 to 255 as CIELAB."""
    encoded = np.asarray(rgb) / 255
    linear = np.where(encoded > 0.04045, ((encoded + 0.055) / 1.055) ** 2.4, encoded / 12.92)
    xyz = linear @ _TO_XYZ.T
    curved = np.where(xyz > _KNEE**3, np.cbrt(xyz), xyz / (3 * _KNEE**2) + 4 / 29)
    lab: Floats = curved @ _TO_LAB.T - _BLACK
    return lab


def to_rgb(lab: ArrayLike) -> Floats:
    """CIELAB (..., 3) as sRGB from 0 to 255, clipped to what a screen can show."""
    curved = (np.asarray(lab) + _BLACK) @ np.linalg.inv(_TO_LAB).T
    xyz = np.where(curved > _KNEE, curved**3, (curved - 4 / 29) * 3 * _KNEE**2)
    linear = np.clip(xyz @ np.linalg.inv(_TO_XYZ).T, 0, 1)
    bright = 1.055 * linear ** (1 / 2.4) - 0.055
    rgb: Floats = 255 * np.where(linear > 0.0031308, bright, linear * 12.92)
    return rgb


def to_hex(lab: ArrayLike) -> str:
    """One CIELAB colour as ``#rrggbb``."""
    return "#" + to_rgb(lab).round().astype(np.uint8).tobytes().hex()


def from_hex(colour: str) -> Floats:
    """``#rrggbb`` as CIELAB."""
    return to_lab(list(bytes.fromhex(colour.removeprefix("#"))))


def name_colours(lab: Floats) -> Ints:
    """For each CIELAB colour (..., 3), the index of its word in ``COLOUR_WORDS``.

    The borders are drawn for feathers in photographs, not for paint: white in shade is dim and
    bluish, black has a gloss, and a yellow bird's shadows are still yellow.
    """
    light = lab[..., 0]
    chroma = np.hypot(lab[..., 1], lab[..., 2])
    hue = np.degrees(np.arctan2(lab[..., 2], lab[..., 1])) % 360

    def between(low: float, high: float) -> Bools:
        inside: Bools = (hue - low) % 360 < (high - low) % 360
        return inside

    cool = between(150, 330)
    limit = np.where(cool, 17, np.interp(light, [15, 25, 45, 60, 80], [13, 8, 9, 12, 16]))
    neutral = chroma < limit
    saturation = chroma / (light + 16)
    bright = light >= np.interp(hue, [90, 104], [46, 64])
    rules = [
        ("black", neutral & (light < 28)),
        ("white", neutral & (light >= 70)),
        ("gray", neutral),
        ("blue", between(200, 303)),
        ("purple", between(303, 340) & (light < 65)),
        ("pink", between(303, 42) & (light >= 55) & (chroma < 52)),
        ("pink", between(303, 12) & (light >= 38)),
        ("red", between(340, 38) & (chroma >= 25)),
        ("red", between(38, 47) & (chroma >= 50)),
        ("orange", between(38, 76) & (light >= 52) & (chroma >= 48)),
        ("rufous", between(38, 66) & (chroma >= 24) & (saturation >= 0.45)),
        ("yellow", between(76, 108) & bright & (chroma >= np.interp(hue, [78, 86], [56, 42]))),
        ("yellow", between(90, 112) & (light >= 66) & (chroma >= 26)),
        ("white", between(92, 200) & (light >= 74) & (chroma < 22)),
        ("buff", between(42, 100) & (light >= 60)),
        ("buff", between(64, 92) & (light >= 53) & (chroma >= 22)),
        ("brown", between(340, 87)),
        ("gray", between(87, 200) & (chroma < 13) & (light >= 28)),
        ("olive", between(87, 116)),
    ]
    return np.select(
        [holds for _, holds in rules],
        [COLOUR_WORDS.index(word) for word, _ in rules],
        COLOUR_WORDS.index("green"),
    )


def colour_word(colour: str) -> str:
    """The word for ``#rrggbb``."""
    return COLOUR_WORDS[int(name_colours(from_hex(colour)))]


def shaded_word(word: str, lab: Floats) -> str:
    """The word, qualified where this colour is at the edge of what it means: "dark gray"."""
    light, chroma = lab[0], np.hypot(lab[1], lab[2])
    shades = {
        "blackish": light >= 21,
        "dark gray": light < 40,
        "pale gray": light > 60,
        "grayish white": light < 80,
        "dark brown": light < 28,
        "dark green": light < 32,
        "dark blue": light < 30,
        "pale yellow": chroma < 45,
    }
    return next(
        (
            shade
            for shade, holds in shades.items()
            if holds and word == shade.split()[-1].removesuffix("ish")
        ),
        word,
    )
