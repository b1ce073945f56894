"""What the search for a pair's marks gives. Every pair of values is first species, second."""

from typing import NamedTuple

from ml_core.arrays import Floats
from ml_core.marks.ellipses import Region


class Plumage(NamedTuple):
    """The birds of one species that the marks describe."""

    name: str
    one_of_several: bool
    photo_count: int
    colours: dict[str, str]
    """Each part's typical ``#rrggbb``, by which to find the plate that shows it."""


class Description(NamedTuple):
    phrases: tuple[str, str]
    measure: Floats
    """What the words claim, on each bird: higher in the first species, NaN where unseen."""
    boldness: float
    """How plain the difference is to the eye, from 0 to 1."""
    colours: tuple[str, ...] = ()
    swatches: tuple[str, ...] = ()


class Mark(NamedTuple):
    part: str
    kind: str
    region: Region
    phrases: tuple[str, str]
    colours: tuple[str, ...]
    """Two colour words, or none for a pattern."""
    swatches: tuple[str, ...]
    held: float
    examples: tuple[str, str]
    """The keys of the two photos that show it best."""


class PairMarks(NamedTuple):
    plumages: tuple[Plumage, Plumage]
    marks: list[Mark]
