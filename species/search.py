"""Ranks species by what a birder has typed so far."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from species.spelling import name_key, words

LONGEST_QUERY = 100
_SHORTEST_TYPO = 4

type Spellings = list[str]
"""The ways to read one typed word, the likeliest first."""


class Searchable(NamedTuple):
    species_id: int
    name: str
    is_code: bool = False
    is_former: bool = False


class NameIndex:
    def __init__(self, names: Iterable[Searchable]) -> None:
        self._keyed = [(name_key(entry.name), entry) for entry in names]

    def rank(self, query: str) -> list[int]:
        """Ids of the matching species, best first, and otherwise in the order of their names.

        Spelling is corrected only when nothing matches as typed.
        """
        typed = words(query[:LONGEST_QUERY])
        if not typed:
            return []
        as_typed = self._matches([[word] for word in typed])
        return as_typed or self._matches([self._respelt(word) for word in typed])

    def _matches(self, spellings: list[Spellings]) -> list[int]:
        whole = "".join(ways[0] for ways in spellings)
        holding = self._keyed
        for ways in spellings:
            holds = re.compile("|".join(map(re.escape, ways))).search
            holding = [pair for pair in holding if holds(pair[0])]
        scored = []
        for key, entry in holding:
            if key == whole:
                closeness = 0
            elif entry.is_code:
                continue
            else:
                closeness = 1 + max(_closeness(ways, words(entry.name)) for ways in spellings)
                if closeness > 3 and len(whole) < 3:
                    continue
            scored.append((closeness, entry.is_former, entry.species_id))
        scored.sort(key=lambda score: score[:2])
        return list(dict.fromkeys(species_id for _, _, species_id in scored))

    def _respelt(self, word: str) -> Spellings:
        if len(word) < _SHORTEST_TYPO or word in self._vocabulary:
            return [word]
        swaps = (word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1))
        close = (
            [swap for swap in swaps if swap in self._vocabulary]
            or _closest(word, self._vocabulary, percent=75)
            or _closest(word, {known[: len(word)] for known in self._vocabulary}, percent=80)
        )
        return [*close, word]

    @cached_property
    def _vocabulary(self) -> set[str]:
        return {word for _, entry in self._keyed if not entry.is_code for word in words(entry.name)}


def _closeness(ways: Spellings, name: Sequence[str]) -> int:
    if ways[0] in name:
        return 0
    if any(word.startswith(ways[0]) for word in name):
        return 1
    return 2 if any(word.startswith(tuple(ways)) for word in name) else 3


def _closest(word: str, known: set[str], percent: int) -> list[str]:
    from rapidfuzz import fuzz, process

    alike = process.extract(word, known, scorer=fuzz.ratio, score_cutoff=percent, limit=None)
    return [match[0] for match in sorted(alike, key=lambda match: (-match[1], match[0]))[:3]]
