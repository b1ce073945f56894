import cv2
import numpy as np
import pytest

from ml_core.colours import COLOUR_WORDS, colour_word, from_hex, to_hex, to_lab, to_rgb

RGB = np.random.default_rng(0).integers(0, 256, (1, 500, 3))
FEATHERS = {
    "black": ["#0b0b0d", "#22252f"],
    "gray": ["#808080", "#6e7d96"],
    "white": ["#ffffff", "#b9c2d2"],
    "buff": ["#cdb48c"],
    "brown": ["#6e553c"],
    "rufous": ["#965028", "#64321e"],
    "red": ["#be2328", "#e62814"],
    "orange": ["#f59614"],
    "yellow": ["#e1c832", "#a08c1e", "#d7d28c"],
    "olive": ["#78733c"],
    "green": ["#3c8246"],
    "blue": ["#466eb4"],
    "purple": ["#6a3d8f"],
    "pink": ["#e8a0a8"],
}


def test_lab_agrees_with_opencv():
    expected = cv2.cvtColor((RGB / 255).astype(np.float32), cv2.COLOR_RGB2Lab)
    assert np.allclose(to_lab(RGB), expected, atol=0.6)


def test_conversions_round_trip():
    assert np.allclose(to_rgb(to_lab(RGB)), RGB, atol=1e-3)
    assert to_hex(from_hex("#0a80ff")) == "#0a80ff"


@pytest.mark.parametrize("word", COLOUR_WORDS)
def test_typical_feathers_get_their_word(word):
    assert {colour_word(colour) for colour in FEATHERS[word]} == {word}
