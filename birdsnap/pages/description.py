"""A few sentences on a species from what the guide has measured, until it has a written text."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from django.utils.text import get_text_list

from fieldmarks.models import LookAlike, Plate
from ml_core.colours import colour_word
from species.models import Species

BODY_PARTS = ("back", "breast", "wing", "belly", "crown")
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
        if plate.kind == Plate.Kind.COMPOSITE and (words := _colouring(plate.colours))
    ]
    for index, (plumage, words) in enumerate(coloured):
        pictured = plumage.lower() or ("other plumage" if index else "bird")
        sentences.append(f"The {pictured} on our plate is mostly {words}.")
    if range_words:
        clauses = range_words[0].lower() + range_words[1:].rstrip(".")
        sentences.append(f"On our map it {clauses.replace('; ', '; it ')}.")
    if alike := [f"the {one.other.common_name}" for one in look_alikes[:2] if not one.by_kinship]:
        sentences.append(f"It looks most like {get_text_list(list(alike), 'and')}.")
    return " ".join(sentences)


def _colouring(colours: dict[str, str]) -> str:
    """Such as “red” or “gray, black and orange”. One part's colour is too unsure to state."""
    counts = Counter(_word_for(colours[part]) for part in BODY_PARTS if part in colours)
    if max(counts["black"], counts["white"]) >= MOSTLY - 1:
        del counts["gray"]  # Gloss and shade measure as gray.
    commonest = counts.most_common(3)
    if commonest and commonest[0][1] >= MOSTLY:
        return commonest[0][0]
    return str(get_text_list([word for word, _ in commonest], "and"))
