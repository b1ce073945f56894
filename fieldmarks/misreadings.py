"""What the measurements are known to get wrong about a species, so that no mark says it.

The table is model-labelled. Its last column says what the part is really like, for whoever checks.
"""

import csv
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

TABLE = Path(__file__).with_suffix(".csv")


def is_misreading(codes: Sequence[str], part: str, phrases: Sequence[str]) -> bool:
    """A listed word rules out every phrase that ends in it: "white" covers "partly white"."""
    return any(
        (part, phrase.split()[-1]) in misreadings_of(code)
        for code, phrase in zip(codes, phrases, strict=True)
    )


def misreadings_of(code: str) -> list[tuple[str, str]]:
    """Each is a part and a word."""
    return read_misreadings().get(code, [])


@cache
def read_misreadings() -> dict[str, list[tuple[str, str]]]:
    by_species = defaultdict(list)
    with TABLE.open(newline="", encoding="utf-8") as table:
        for row in csv.DictReader(table):
            by_species[row["species"]].append((row["part"], row["word"]))
    return by_species
