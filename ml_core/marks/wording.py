"""The sentence that says what a mark is."""

FEWEST_PHOTOS = 8
"""Of each species, below which no difference can be told from luck."""

PART_LABELS = {
    "back": "Back",
    "beak": "Bill",
    "belly": "Belly",
    "breast": "Breast",
    "crown": "Crown",
    "eye": "Face",
    "forehead": "Forehead",
    "leg": "Legs",
    "nape": "Nape",
    "tail": "Tail",
    "throat": "Throat",
    "wing": "Wing",
}


def sentence(part: str, phrases: tuple[str, str], names: tuple[str, str]) -> str:
    """Such as "Bill: orange in the Northern Cardinal, yellow in the Pyrrhuloxia."."""
    label = PART_LABELS[part]
    if not all(phrases):
        return f"{label}: the shape or pattern differs. Compare the circled areas."
    return f"{label}: {phrases[0]} in the {names[0]}, {phrases[1]} in the {names[1]}."
