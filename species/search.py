"""Ranks species by what a birder has typed so far."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from species.spelling import name_key, words

LONGEST_QUERY = 100
_SHORTEST_TYPO = 4


class Searchable(NamedTuple):
    species_id: int
    name: str
    is_code: bool = False
    is_former: bool = False


def rank(query: str, names: Sequence[Searchable]) -> list[int]:
    """Ids of the matching species, best first, and otherwise in the order of ``names``.

    Spelling is corrected only when nothing matches as typed.
    """
    typed = words(query[:LONGEST_QUERY])
    if not typed:
        return []
    return _matches([[word] for word in typed], names) or _matches(_respelt(typed, names), names)


def _matches(spellings: list[list[str]], names: Iterable[Searchable]) -> list[int]:
    """``spellings`` holds the ways to read each typed word, the likeliest first."""
    whole = "".join(options[0] for options in spellings)
    scored = []
    for entry in names:
        key = name_key(entry.name)
        if key == whole:
            closeness = 0
        elif entry.is_code or not all(any(way in key for way in ways) for ways in spellings):
            continue
        else:
            name = words(entry.name)
            closeness = 1 + max(_closeness(ways, name) for ways in spellings)
            if closeness > 3 and len(whole) < 3:
                continue
        scored.append((closeness, entry.is_former, entry.species_id))
    scored.sort(key=lambda score: score[:2])
    return list(dict.fromkeys(species_id for _, _, species_id in scored))


def _closeness(ways: list[str], name: tuple[str, ...]) -> int:
    if ways[0] in name:
        return 0
    if any(word.startswith(ways[0]) for word in name):
        return 1
    return 2 if any(word.startswith(tuple(ways)) for word in name) else 3


def _respelt(typed: Sequence[str], names: Sequence[Searchable]) -> list[list[str]]:
    vocabulary = {word for entry in names if not entry.is_code for word in words(entry.name)}
    spellings = []
    for word in typed:
        close = []
        if len(word) >= _SHORTEST_TYPO and word not in vocabulary:
            swaps = (word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1))
            close = [swap for swap in swaps if swap in vocabulary]
            close = close or get_close_matches(word, vocabulary, cutoff=0.75)
            beginnings = {known[: len(word)] for known in vocabulary}
            close = close or get_close_matches(word, beginnings, cutoff=0.8)
        spellings.append([*close, word])
    return spellings
