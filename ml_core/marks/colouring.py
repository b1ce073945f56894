"""Naming the colours by which two species differ at one place."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ml_core.arrays import Bools, Floats, Ints
from ml_core.averages import known_mean
from ml_core.classic.features import colour_cube
from ml_core.colours import COLOUR_WORDS, name_colours, shaded_word, to_hex
from ml_core.marks.results import Description
from ml_core.marks.surfaces import Samples

VIVID = {"red", "orange", "yellow", "green", "blue", "purple", "pink"}
LEAST_EXCESS = 0.07
"""How much more of the ellipse a colour must fill in one species than in the other, if vivid."""
# The gaps are distances in CIELAB.
LEAST_COLOUR_GAP = 21
"""Between the swatches: two words for nearly one colour are no difference."""
LEAST_PATCH_GAP = 36
"""Between a patch and its ground: anything less is a shade of the ground, like a crow's gloss."""
LEAST_PARTLY_GAP = 25
"""Between a colour and the middle of the part, for the part to be only partly of that colour."""
LEAST_TINT = 4.5
"""The chroma below which a dark colour has no hue."""

# Light comes from above, and a person allows for that: a shaded white belly is not called gray.
_SHADE = {"belly": 1.25, "breast": 1.15, "throat": 1.15, "back": 0.95, "nape": 0.95}
_LIGHT_FROM_BELOW = np.array([0, -1.5, 3])
"""The cast that grass and leaves throw on the underparts."""
# A vivid colour catches the eye, and a drab one is often only its shadow or its blurred edge.
_DRAB = {"black": 0.8, "white": 0.8, "rufous": 0.9, "gray": 0.5, "brown": 0.6, "buff": 0.55}
_SALIENCE = np.array([{"olive": 0.6, **_DRAB}.get(word, 1) for word in COLOUR_WORDS])
_BLACK = COLOUR_WORDS.index("black")
_FOLIAGE = ("olive", "green")
_THIN_PARTS = ("beak", "leg")
"""Their pixels are mixed with the background's, so of a drab one only the tone can be trusted."""
_PLAINLY = {
    **dict.fromkeys(("blackish", "dark gray", "dark brown"), "dark"),
    **dict.fromkeys(("white", "grayish white", "pale gray", "buff"), "pale"),
}


class Reading(NamedTuple):
    """What one species shows at the place."""

    phrase: str
    word: str
    swatch: Floats
    pixel_word: int
    """The word of the pixels that it rests on, which in deep shade may be black."""
    ground: int | None
    """The word of the pixels round it, if the phrase names them."""


class Colouring:
    """The pixels that one species' photos show at a place: (birds, points)."""

    def __init__(self, part: str, colours: Ints, seen: Bools) -> None:
        lab, words, _ = _in_even_light(part)
        showing = seen.any(axis=1)
        self._seen, colours = seen[showing], colours[showing]
        self._lab, self._words = lab[colours], words[colours]
        self.shares = np.bincount(self._words[self._seen], None, len(COLOUR_WORDS)) / seen.sum()

    def read(self, excess: Floats, middle: Floats | None) -> Reading:
        """The colour that it has most of beyond the other species. ``middle`` is the part's."""
        chosen = int(np.where(excess > 0, _SALIENCE * (excess + 0.3 * self.shares), 0).argmax())
        ground = int((self.shares * _SALIENCE).argmax())
        if self.shares[ground] > self.shares[chosen]:
            word, patch = COLOUR_WORDS[chosen], self._median(chosen)
            if np.linalg.norm(self._median(ground) - patch) < LEAST_PATCH_GAP:
                chosen = ground
            elif COLOUR_WORDS[ground] not in _FOLIAGE:
                phrase = f"{COLOUR_WORDS[ground]} with {shaded_word(word, patch)}"
                return Reading(phrase, word, patch, chosen, ground)
        word, swatch = self._as_seen(chosen)
        phrase = shaded_word(word, swatch)
        if middle is not None and _is_another_colour(middle, word, swatch):
            phrase = f"partly {phrase}"
        return Reading(phrase, word, swatch, chosen, None)

    def _median(self, *words: int) -> Floats:
        median: Floats = np.median(self._lab[self._seen & np.isin(self._words, words)], axis=0)
        return median

    def _as_seen(self, pixel_word: int) -> tuple[str, Floats]:
        """What a person would call the feathers whose pixels have this word, and their colour.

        Any dark feather gives black pixels in shade or in a dim photo. They are black feathers
        only if the median photo has them too, and no colour of their own tint lies with them.
        """
        if pixel_word != _BLACK:
            return COLOUR_WORDS[pixel_word], self._median(pixel_word)
        share = self.shares[_BLACK]
        gaps = np.linalg.norm(self._lab - self._median(_BLACK), axis=2)
        places = np.where(self._seen, gaps, np.inf).argsort().argsort()
        darkest = places < share * self._seen.sum(axis=1, keepdims=True)
        swatch = np.median(known_mean(self._lab, darkest[..., None], axis=1), axis=0)
        if tint := _tint_of(swatch):
            lit = COLOUR_WORDS.index(tint)
            if self.shares[lit] >= share / 2:
                return tint, (swatch + self._median(lit)) / 2
        return "gray" if _word_of(swatch) == "gray" else "black", swatch


def describe_colours(
    part: str, samples: Samples, seen: Bools, middle: Samples, is_first: Bools
) -> Description | None:
    """The colour that each species has most of beyond the other. ``middle`` samples the part's."""
    nearly = _in_even_light(part)[2]
    species = is_first[:, None], ~is_first[:, None]
    sides = [Colouring(part, samples.colours, seen & members) for members in species]
    excess = sides[0].shares - sides[1].shares
    if part in _THIN_PARTS:
        excess[np.isin(COLOUR_WORDS, _FOLIAGE)] = 0
    if min((excess * _SALIENCE).max(), (-excess * _SALIENCE).max()) < LEAST_EXCESS:
        return None
    one, other = (
        side.read(sign * excess, _middle_colour(part, middle, members))
        for side, sign, members in zip(sides, (1, -1), species, strict=True)
    )
    gap = float(np.linalg.norm(one.swatch - other.swatch))
    if one.word == other.word or one.pixel_word == other.pixel_word or gap < LEAST_COLOUR_GAP:
        return None
    phrases = one.phrase, other.phrase
    if part in _THIN_PARTS:
        phrases = _PLAINLY.get(one.phrase, one.phrase), _PLAINLY.get(other.phrase, other.phrase)
        if phrases[0] == phrases[1] or {one.word, other.word} & {*_FOLIAGE, "rufous"}:
            return None

    def claim(own: Reading, rival: Reading) -> Floats:
        """Against "black with red", "black" claims only that the red is missing."""
        amounts = np.sqrt(known_mean(nearly[own.pixel_word, samples.colours], seen))
        return amounts * (own.pixel_word != rival.ground)

    filled = sides[0].shares[one.pixel_word] + sides[1].shares[other.pixel_word]
    return Description(
        phrases=phrases,
        measure=claim(one, other) - claim(other, one),
        boldness=min(gap / 70, 1) * min(filled, 1),
        colours=(one.word, other.word),
        swatches=(to_hex(one.swatch), to_hex(other.swatch)),
    )


def _middle_colour(part: str, middle: Samples, members: Bools) -> Floats | None:
    """None for a narrow part, whose middle is mostly blur."""
    pixels = _in_even_light(part)[0][middle.colours[middle.on_bird & members]]
    return np.median(pixels, axis=0) if len(pixels) and part not in (*_THIN_PARTS, "tail") else None


def _word_of(lab: Floats) -> str:
    return COLOUR_WORDS[int(name_colours(lab))]


def _tint_of(dark: Floats) -> str | None:
    """Skylight makes any black a little blue, and a yellow neighbour a little yellow."""
    _, redness, yellowness = dark
    if np.hypot(redness, yellowness) < LEAST_TINT:
        return None
    if redness < -abs(yellowness):
        return "green"
    if yellowness < -2 * LEAST_TINT:
        return "blue"
    return "brown" if redness >= 1.5 and yellowness > 0 else None


def _is_another_colour(lab: Floats, word: str, swatch: Floats) -> bool:
    """Shade and blur wash a colour out, so a difference of chroma counts for half."""
    gap = np.linalg.norm((lab - swatch) * [1, 0.5, 0.5])
    return bool(_word_of(lab) != word and gap > LEAST_PARTLY_GAP)


@cache
def _in_even_light(part: str) -> tuple[Floats, Ints, Floats]:
    """The colour cube with the part's shade lifted, its words, and how nearly each has each."""
    gain = _SHADE.get(part, 1)
    lab = colour_cube() * [gain, gain**0.5, gain**0.5] - (gain > 1) * _LIGHT_FROM_BELOW
    lab = np.minimum(lab, 100)
    nudges = np.vstack([np.zeros(3), np.diag([10, 5, 5]), -np.diag([10, 5, 5])])
    words = name_colours(lab + nudges[:, None])
    nearly = (words == np.arange(len(COLOUR_WORDS))[:, None, None]).mean(axis=1, dtype=np.float32)
    return lab, words[0], nearly
