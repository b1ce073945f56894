"""Putting a difference into words, from what can be measured inside its ellipse."""

from collections.abc import Callable, Iterator

import numpy as np

from ml_core.arrays import Bools
from ml_core.averages import known_mean
from ml_core.geometry import PART_INDEX, PARTS
from ml_core.marks.colouring import describe_colours
from ml_core.marks.placement import Placement
from ml_core.marks.results import Description
from ml_core.marks.surfaces import Samples, Surfaces
from ml_core.marks.validation import merit

FEWEST_SAMPLES = 4
LEAST_BOLDNESS_FOR_A_PATTERN = 0.35
LEAST_TONE_GAP = 18
LEAST_MARKINGS_RATIO = 1.6
LEAST_LENGTH_RATIO = 1.15
EYE_RADIUS = 0.018
"""Of the bird's size. A dark eye is left out, or every plain face would be marked with black."""
LEAST_IRIS_CHROMA = 20

type Veto = Callable[[str, tuple[str, str]], bool]
"""Whether two phrases must not be said of a part."""

_LENGTHS = {"beak": (("beak", "eye"), ("eye", "nape")), "tail": (("tail", "back"), ("back", "eye"))}


def describe(
    kind: str, placement: Placement, surfaces: Surfaces, is_first: Bools, is_untrue: Veto
) -> Description | None:
    """The words that best part the two species here, or None if none can be measured."""
    samples = surfaces.sample(placement.points)
    # The sentence names one part, so it must be true of that part and not of its neighbour.
    seen = samples.on_bird & placement.on_part
    from_eye = np.abs(placement.points - surfaces.points[:, PART_INDEX["eye"], None])
    drab = np.hypot(samples.lab[..., 1], samples.lab[..., 2]) < LEAST_IRIS_CHROMA
    seen &= ~(drab & (from_eye < EYE_RADIUS * surfaces.sizes[:, None]))
    seen &= seen.sum(axis=1, keepdims=True) >= FEWEST_SAMPLES
    if min(seen[members].any(axis=1).mean() for members in (is_first, ~is_first)) < 0.5:
        return None
    part = PARTS[placement.part]
    colours = describe_colours(part, samples, seen, surfaces.around(part), is_first)
    if colours and is_untrue(part, colours.phrases):
        colours = None
    if kind == "color":
        return colours
    patterns = _patterns(part, samples, seen, surfaces, is_first)
    options = [option for option in patterns if not is_untrue(part, option.phrases)]
    if colours and colours.boldness >= LEAST_BOLDNESS_FOR_A_PATTERN:
        # Bold colours say more than "paler" does, though a colour POOF should say them.
        options = [option for option in options if "paler" not in option.phrases]
        options.append(colours._replace(colours=(), boldness=colours.boldness / 2))
    everyone = np.ones_like(is_first)
    return max(options, key=lambda d: float(merit(d.measure, is_first, everyone)), default=None)


def _patterns(
    part: str, samples: Samples, seen: Bools, surfaces: Surfaces, is_first: Bools
) -> Iterator[Description]:
    """Differences of length, of markings and of tone, each only if it is large enough to see."""
    measures = [(known_mean(samples.lab[..., 0], seen), LEAST_TONE_GAP, "paler", "darker")]
    if part in _LENGTHS:
        length, yardstick = (
            np.abs(surfaces.points[:, PART_INDEX[one]] - surfaces.points[:, PART_INDEX[other]])
            for one, other in _LENGTHS[part]
        )
        ratio = np.log((length + 1) / (yardstick + 1))
        measures.append((ratio, np.log(LEAST_LENGTH_RATIO), "longer", "shorter"))
    # On and beside the bill, its own edges would pass for markings.
    if part not in ("beak", "forehead", "throat", "leg"):
        markings = np.log(known_mean(samples.markings, seen) + 0.5)
        measures.append((markings, np.log(LEAST_MARKINGS_RATIO), "boldly marked", "plainer"))
    for measure, least, more, less in measures:
        gap = float(known_mean(measure, is_first) - known_mean(measure, ~is_first))
        if abs(gap) >= least:
            phrases = (more, less) if gap > 0 else (less, more)
            yield Description(phrases, np.sign(gap) * measure, min(abs(gap) / least / 4, 1))
