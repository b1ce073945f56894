"""Look towns up in the table that ``birdsnap build_gazetteer`` writes."""

import math
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

TABLE_PATH = Path(__file__).with_name("towns.npz")
KILOMETRES_PER_DEGREE = 111.2
NEARBY_KILOMETRES = 80
ABBREVIATIONS = {"saint": "st", "sainte": "ste", "fort": "ft", "mount": "mt"}


class Town(NamedTuple):
    name: str
    latitude: float
    longitude: float


def plain_words(text: str) -> list[str]:
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.findall(r"[a-z0-9]+", unaccented.lower().replace("'", ""))


def search_key(words: list[str]) -> bytes:
    return " ".join(ABBREVIATIONS.get(word, word) for word in words).encode()


def find_towns(text: str, limit: int = 8) -> list[Town]:
    """Towns whose name starts with ``text``, which may end in a state, province or country."""
    words = plain_words(text)[:12]
    for name_length in range(len(words), 0, -1):
        rows = _rows_named(words[:name_length])
        for word in words[name_length:]:
            rows = rows[_regions_named(word)[_table()["region"][rows]]]
        if len(rows):
            return [_town(row) for row in rows[:limit]]
    return []


@lru_cache(maxsize=4096)
def nearest_town(latitude: float, longitude: float) -> Town | None:
    """The town that best names a position: a city wins over a hamlet that is slightly nearer."""
    table = _table()
    north = table["latitude"] / 100 - latitude
    rows = np.flatnonzero(np.abs(north) < NEARBY_KILOMETRES / KILOMETRES_PER_DEGREE)
    east = (table["longitude"][rows] / 100 - longitude + 180) % 360 - 180
    distance = KILOMETRES_PER_DEGREE * np.hypot(
        north[rows], east * math.cos(math.radians(latitude))
    )
    nearby = distance < NEARBY_KILOMETRES
    if not nearby.any():
        return None
    rows = rows[nearby]
    remoteness = (distance[nearby] + 0.01) / (table["prominence"][rows] + 100) ** 0.25
    return _town(rows[np.argmin(remoteness)])


@cache
def _table() -> dict[str, NDArray[Any]]:
    with np.load(TABLE_PATH) as arrays:
        return dict(arrays)


def _rows_named(words: list[str]) -> NDArray[np.intp]:
    """Best known first, where a name typed in full counts for more than one just begun."""
    keys = _table()["key"]
    # A last word such as "fort" may be on its way to "fortuna".
    prefixes = {search_key(words), b" ".join([search_key(words[:-1]), words[-1].encode()]).strip()}
    spans = [np.arange(*np.searchsorted(keys, [start, start + b"~"])) for start in prefixes]
    rows = np.unique(np.concatenate(spans))
    weight = _table()["prominence"][rows] * np.where(keys[rows] == search_key(words), 30.0, 1.0)
    return np.asarray(rows[np.argsort(-weight, kind="stable")])


def _regions_named(word: str) -> NDArray[np.bool_]:
    return np.asarray(np.strings.find(_table()["region_words"], f" {word}") >= 0)


def _town(row: np.intp) -> Town:
    table = _table()
    return Town(
        f"{table['name'][row].decode()}, {table['region_name'][table['region'][row]]}",
        int(table["latitude"][row]) / 100,
        int(table["longitude"][row]) / 100,
    )
