"""A few sentences on a species from what the guide has measured, until it has a written text."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from django.utils.text import get_text_list

from fieldmarks.models import LookAlike, Plate
from ml_core.colours import colour_word
from species.models import Species

DESCRIBED_PARTS = {
    "crown": "crown",
    "back": "back",
    "breast": "breast",
    "belly": "belly",
    "wing": "wings",
    "tail": "tail",
}
MOSTLY = 4

_word_for = lru_cache(maxsize=16_384)(colour_word)


def compose(
    species: Species, plates: Sequence[Plate], range_words: str, look_alikes: Sequence[LookAlike]
) -> str:
    family = f"{species.family_common} ({species.family})" if species.family_common else ""
    sentences = [f"The {species.common_name} belongs to the {family or species.family}."]
    coloured = [
        (plate.plumage, words)
        for plate in plates[:2]
        if plate.kind != Plate.Kind.OUTLINE and (words := _colouring(plate.colours))
    ]
    for index, (plumage, words) in enumerate(coloured):
        unnamed = "Another plumage" if index else "One plumage" if len(coloured) > 1 else "It"
        sentences.append(f"{f'The {plumage.lower()}' if plumage else unnamed} is {words}.")
    if range_words:
        sentences.append(f"It {range_words[0].lower()}{range_words[1:].rstrip('.')}.")
    if alike := [f"the {one.other.common_name}" for one in look_alikes[:2] if not one.by_kinship]:
        sentences.append(f"It looks most like {get_text_list(list(alike), 'and')}.")
    return " ".join(sentences)


def _colouring(colours: dict[str, str]) -> str:
    """Such as “mostly red, with black on the throat”."""
    parts_by_word = defaultdict(list)
    for part, label in DESCRIBED_PARTS.items():
        if part in colours:
            parts_by_word[_word_for(colours[part])].append(label)
    for word in ("black", "white"):  # Gloss and shade measure as gray.
        if len(parts_by_word.get(word, ())) >= MOSTLY:
            parts_by_word.pop("gray", None)
    groups = sorted(parts_by_word.items(), key=lambda group: -len(group[1]))
    phrases = [f"{word} on the {get_text_list(list(parts), 'and')}" for word, parts in groups]
    if not groups or len(groups[0][1]) < MOSTLY:
        return _listed(phrases[:4])
    return ", with ".join(filter(None, (f"mostly {groups[0][0]}", _listed(phrases[1:]))))


def _listed(phrases: list[str]) -> str:
    """Always with a comma before the last, since each phrase may hold an “and” of its own."""
    return ", and ".join(filter(None, (", ".join(phrases[:-1]), *phrases[-1:])))
