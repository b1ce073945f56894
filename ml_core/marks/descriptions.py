"""Putting a difference into words, from what can be measured inside its ellipse."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from ml_core.arrays import Bools, Floats, Ints
from ml_core.classic.features import colour_cube
from ml_core.colours import COLOUR_WORDS, name_colours, shaded_word, to_hex
from ml_core.geometry import PART_INDEX, PARTS
from ml_core.marks.placement import Placement
from ml_core.marks.surfaces import Samples, Surfaces
from ml_core.marks.validation import class_mean, merit

FEWEST_SAMPLES = 4
LEAST_EXCESS = 0.07
"""How much more of the ellipse a colour must fill in one species than in the other, if vivid."""
LEAST_COLOUR_GAP = 21
"""Between the swatches, in CIELAB: two words for nearly one colour are no difference."""
LEAST_PATCH_GAP = 36
LEAST_BOLDNESS_FOR_A_PATTERN = 0.35
LEAST_TONE_GAP = 18
LEAST_MARKINGS_RATIO = 1.6
LEAST_LENGTH_RATIO = 1.15

# Light comes from above, and a person allows for that: a shaded white belly is not called gray.
_SHADE = {"belly": 1.25, "breast": 1.15, "throat": 1.15, "back": 0.95, "nape": 0.95}
_LIGHT_FROM_BELOW = np.array([0, -1.5, 3])
"""The cast that grass and leaves throw on the underparts."""
# A vivid colour catches the eye, and a drab one is often only its shadow or its blurred edge.
_DRAB = {"black": 0.8, "white": 0.8, "rufous": 0.9, "gray": 0.5, "brown": 0.6, "buff": 0.55}
_SALIENCE = np.array([{"olive": 0.6, **_DRAB}.get(word, 1) for word in COLOUR_WORDS])
_FOLIAGE = [COLOUR_WORDS.index(word) for word in ("olive", "green")]
_LENGTHS = {"beak": (("beak", "eye"), ("eye", "nape")), "tail": (("tail", "back"), ("back", "eye"))}


class Description(NamedTuple):
    phrases: tuple[str, str]
    measure: Floats
    """What the words claim, on each bird: higher in the first species, NaN where unseen."""
    boldness: float
    """How plain the difference is to the eye, from 0 to 1."""
    colours: tuple[str, ...] = ()
    swatches: tuple[str, ...] = ()


def describe(
    kind: str, placement: Placement, surfaces: Surfaces, is_first: Bools
) -> Description | None:
    """The words that best part the two species here, or None if none can be measured."""
    samples = surfaces.sample(placement.points)
    # The sentence names one part, so it must be true of that part and not of its neighbour.
    seen = samples.on_bird & placement.on_part
    seen &= seen.sum(axis=1, keepdims=True) >= FEWEST_SAMPLES
    if min(seen[members].any(axis=1).mean() for members in (is_first, ~is_first)) < 0.5:
        return None
    part = PARTS[placement.part]
    colours = _colours(part, samples, seen, is_first)
    if kind == "color":
        return colours
    options = list(_patterns(part, samples, seen, surfaces, is_first))
    if colours and colours.boldness >= LEAST_BOLDNESS_FOR_A_PATTERN:
        # Bold colours say more than "paler" does, though a colour POOF should say them.
        options = [option for option in options if "paler" not in option.phrases]
        options.append(colours._replace(colours=(), boldness=colours.boldness / 2))
    everyone = np.ones_like(is_first)
    return max(options, key=lambda d: float(merit(d.measure, is_first, everyone)), default=None)


def _colours(part: str, samples: Samples, seen: Bools, is_first: Bools) -> Description | None:
    """The colour that each species has most of beyond the other."""
    lab, words, nearly = _in_even_light(_SHADE.get(part, 1))
    names = words[samples.colours]
    sides = seen & is_first[:, None], seen & ~is_first[:, None]
    shares = [np.bincount(names[side], None, len(COLOUR_WORDS)) / side.sum() for side in sides]
    excess = shares[0] - shares[1]
    if part in ("beak", "leg"):
        excess[_FOLIAGE] = 0
    if min((excess * _SALIENCE).max(), (-excess * _SALIENCE).max()) < LEAST_EXCESS:
        return None
    named = [
        int(np.where(gain > 0, _SALIENCE * (gain + 0.3 * share), 0).argmax())
        for gain, share in zip((excess, -excess), shares, strict=True)
    ]

    def swatch(side: int, word: int) -> Floats:
        median: Floats = np.median(lab[samples.colours[sides[side] & (names == word)]], axis=0)
        return median

    phrases, grounds = [], set()
    for side, share in enumerate(shares):
        word, ground = named[side], int((share * _SALIENCE).argmax())
        prefix = ""
        if share[ground] > share[word]:
            # A patch on a ground of another colour is "black with red". A mere shade of the
            # ground, such as a crow's gloss, takes the ground's name.
            if np.linalg.norm(swatch(side, ground) - swatch(side, word)) < LEAST_PATCH_GAP:
                word = named[side] = ground
            elif ground not in _FOLIAGE:
                prefix = f"{COLOUR_WORDS[ground]} with "
                grounds.add(ground)
        phrases.append(prefix + shaded_word(COLOUR_WORDS[word], swatch(side, word)))
    swatches = [swatch(side, word) for side, word in enumerate(named)]
    gap = float(np.linalg.norm(swatches[0] - swatches[1]))
    if named[0] == named[1] or gap < LEAST_COLOUR_GAP:
        return None

    filled = shares[0][named[0]] + shares[1][named[1]]
    one, other = (np.sqrt(class_mean(nearly[word, samples.colours], seen)) for word in named)
    # Against "black with red", "black" claims only that the red is missing.
    measure = one * (named[0] not in grounds) - other * (named[1] not in grounds)
    return Description(
        phrases=(phrases[0], phrases[1]),
        measure=measure,
        boldness=min(gap / 70, 1) * min(filled, 1),
        colours=tuple(COLOUR_WORDS[word] for word in named),
        swatches=tuple(to_hex(swatch) for swatch in swatches),
    )


@cache
def _in_even_light(gain: float) -> tuple[Floats, Ints, Floats]:
    """The colour cube with its shade lifted, its words, and how nearly each has each word."""
    lab = colour_cube() * [gain, gain**0.5, gain**0.5] - (gain > 1) * _LIGHT_FROM_BELOW
    lab = np.minimum(lab, 100)
    nudges = np.vstack([np.zeros(3), np.diag([10, 5, 5]), -np.diag([10, 5, 5])])
    words = name_colours(lab + nudges[:, None])
    return lab, words[0], (words == np.arange(len(COLOUR_WORDS))[:, None, None]).mean(axis=1)


def _patterns(
    part: str, samples: Samples, seen: Bools, surfaces: Surfaces, is_first: Bools
) -> Iterator[Description]:
    """Differences of length, of markings and of tone, each only if it is large enough to see."""
    measures = [(class_mean(samples.lab[..., 0], seen), LEAST_TONE_GAP, "paler", "darker")]
    if part in _LENGTHS:
        length, yardstick = (
            np.abs(surfaces.points[:, PART_INDEX[one]] - surfaces.points[:, PART_INDEX[other]])
            for one, other in _LENGTHS[part]
        )
        ratio = np.log((length + 1) / (yardstick + 1))
        measures.append((ratio, np.log(LEAST_LENGTH_RATIO), "longer", "shorter"))
    # On and beside the bill, its own edges would pass for markings.
    if part not in ("beak", "forehead", "throat", "leg"):
        markings = np.log(class_mean(samples.markings, seen) + 0.5)
        measures.append((markings, np.log(LEAST_MARKINGS_RATIO), "boldly marked", "plainer"))
    for measure, least, more, less in measures:
        gap = float(class_mean(measure, is_first) - class_mean(measure, ~is_first))
        if abs(gap) >= least:
            phrases = (more, less) if gap > 0 else (less, more)
            yield Description(phrases, np.sign(gap) * measure, min(abs(gap) / least / 4, 1))
