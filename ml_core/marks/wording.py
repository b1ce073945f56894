"""The sentence that says what a mark is."""

MOST_MARKS = 3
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
    return f"{PART_LABELS[part]}: {phrases[0]} in the {names[0]}, {phrases[1]} in the {names[1]}."
