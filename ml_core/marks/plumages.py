"""Telling a species' plumages apart by colour, so that a mark describes one and not their blend."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ml_core.arrays import Bools, Floats, Ints
from ml_core.averages import known_mean
from ml_core.colours import to_hex
from ml_core.marks.results import Plumage
from ml_core.marks.surfaces import Surface, Surfaces
from ml_core.marks.wording import FEWEST_PHOTOS

COLOURED_PARTS = ("back", "belly", "breast", "crown", "eye", "forehead", "nape", "throat", "wing")
SMALLEST_GROUP = 3
LEAST_DIFFERENCE = 20
LEAST_SEPARATION = 4


class Specimen(NamedTuple):
    key: str
    surface: Surface
    label: str = ""
    """What is known of its sex, age and plumage, such as "breeding male"."""


class Flock(NamedTuple):
    """Birds of one species in one plumage."""

    specimens: list[Specimen]
    colours: Floats
    plumage: Plumage

    @property
    def typical(self) -> Bools:
        """The two thirds nearest to the flock's own colours."""
        gaps = colour_gap(self.colours, typical_colours(self.colours))
        return gaps <= np.percentile(gaps, 67)


def likest_plumages(first: Sequence[Specimen], second: Sequence[Specimen]) -> tuple[Flock, Flock]:
    """The plumage of each that is likeliest to be taken for the other: near, and common."""

    def unlikelihood(flocks: tuple[Flock, Flock]) -> float:
        gap = colour_gap(*(typical_colours(flock.colours) for flock in flocks))
        return float(gap / (len(flocks[0].specimens) * len(flocks[1].specimens)) ** 0.5)

    return min(product(find_flocks(first), find_flocks(second)), key=unlikelihood)


def find_flocks(specimens: Sequence[Specimen]) -> list[Flock]:
    """The plumages that have enough photos to compare, or else the commonest."""
    colours = part_colours(Surfaces([specimen.surface for specimen in specimens]))
    groups = split_plumages(colours)
    flocks = []
    for group in [group for group in groups if len(group) >= FEWEST_PHOTOS] or groups[:1]:
        own = [specimens[index] for index in group]
        others = [specimen.label for index, specimen in enumerate(specimens) if index not in group]
        typical = zip(COLOURED_PARTS, typical_colours(colours[group]), strict=True)
        plumage = Plumage(
            name=plumage_name([specimen.label for specimen in own], others) if others else "",
            one_of_several=bool(others),
            photo_count=len(own),
            colours={part: to_hex(lab) for part, lab in typical if not np.isnan(lab[0])},
        )
        flocks.append(Flock(own, colours[group], plumage))
    return flocks


def part_colours(surfaces: Surfaces) -> Floats:
    """Each bird's mean CIELAB round each of ``COLOURED_PARTS``; NaN where hidden."""
    middles = map(surfaces.around, COLOURED_PARTS)
    return np.stack([known_mean(one.lab, one.on_bird[..., None], axis=1) for one in middles], 1)


def typical_colours(colours: Floats) -> Floats:
    """The mean over birds, NaN for a part that none shows."""
    return known_mean(colours, axis=0)


def _tempered(lab: Floats) -> Floats:
    """Lightness and vividness vary with the light and the camera, so they count less than hue."""
    chroma = np.hypot(lab[..., 1:2], lab[..., 2:]) + 1e-6
    return np.concatenate(
        [0.6 * lab[..., :1], lab[..., 1:] * 45 * np.tanh(chroma / 35) / chroma], -1
    )


def colour_gap(one: Floats, other: Floats) -> Floats:
    """The root mean square difference over the parts that both show."""
    squares = ((_tempered(one) - _tempered(other)) ** 2).sum(axis=-1)
    return np.sqrt(np.nan_to_num(known_mean(squares)))


def split_plumages(colours: Floats) -> list[Ints]:
    """The birds of each plumage, commonest first: two groups only if they are far apart."""
    everyone: list[Ints] = [np.arange(len(colours))]
    if len(colours) < 2 * SMALLEST_GROUP:
        return everyone
    tempered = _tempered(colours)
    centred = np.nan_to_num(tempered - typical_colours(tempered))
    centred = centred.reshape(len(colours), -1)
    directions = np.linalg.svd(centred, full_matrices=False)[2][:2]
    cuts = [_best_cut(centred @ direction) for direction in directions]
    for separation, group in sorted(cuts, key=lambda cut: -cut[0]):
        gap = colour_gap(typical_colours(colours[group]), typical_colours(colours[~group]))
        if separation >= LEAST_SEPARATION and gap >= LEAST_DIFFERENCE:
            return sorted([np.flatnonzero(group), np.flatnonzero(~group)], key=len, reverse=True)
    return everyone


def _best_cut(values: Floats) -> tuple[float, Bools]:
    """Two-means on a line: the gap between the groups' means in standard deviations, and one."""
    ordered = np.sort(values)
    sizes = range(SMALLEST_GROUP, len(values) - SMALLEST_GROUP + 1)
    spreads = [n * ordered[:n].var() + (len(values) - n) * ordered[n:].var() for n in sizes]
    size = sizes[int(np.argmin(spreads))]
    gap = ordered[size:].mean() - ordered[:size].mean()
    deviation = np.sqrt(min(spreads) / (len(values) - 2))
    return float(gap / (deviation + 1e-6)), values >= ordered[size]


def plumage_name(own: Sequence[str], others: Sequence[str]) -> str:
    """The words, such as "adult male", that a group's labels agree on and the rest's lack."""
    labelled = [label.lower().split() for label in own if label]
    counts = Counter(word for words in labelled for word in dict.fromkeys(words))
    elsewhere = Counter(word for label in others for word in label.lower().split())
    return " ".join(
        word
        for word, count in counts.items()
        if count >= max(2, 0.8 * len(labelled)) and elsewhere[word] <= count / 4
    )
