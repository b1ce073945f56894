"""What the measurements are known to get wrong about a species, so that no mark says it."""

import csv
from collections.abc import Sequence
from functools import cache
from pathlib import Path

TABLE = Path(__file__).with_suffix(".csv")


def is_misreading(codes: Sequence[str], part: str, phrases: Sequence[str]) -> bool:
    """A listed word rules out every phrase that ends in it: "white" covers "partly white"."""
    return any(
        (code, part, phrase.split()[-1]) in read_misreadings()
        for code, phrase in zip(codes, phrases, strict=True)
    )


@cache
def read_misreadings() -> set[tuple[str, str, str]]:
    with TABLE.open(newline="", encoding="utf-8") as table:
        return {(row["species"], row["part"], row["word"]) for row in csv.DictReader(table)}
