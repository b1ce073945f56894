"""Sex, age and plumage from a label such as “Mallard (Breeding male)”."""

import re
from typing import TypedDict

_SEXES = {"female": r"female", "male": r"(?<![a-z])males?(?![a-z])"}
_AGES = {
    "adult": r"(?<!sub)(?<!sub )adult",
    "immature": r"immature|sub ?adult|(first|second|third|1st|2nd|3rd) (winter|summer|year)",
    "juvenile": r"juvenile|fledgling|\bchicks?\b|\bjuv\b",
}
_PLUMAGES = {
    "breeding": r"(?<!non)(?<!non )breeding|\bsummer (male|female|adult)",
    "nonbreeding": r"non ?breeding|(?<!first )(?<!second )\bwinter (male|female|adult|juvenile)",
    "eclipse": r"eclipse",
    **{f"{shade} morph": f"{shade} morph" for shade in ("light", "dark", "white", "blue", "red")},
}
_ALTERNATIVES = re.compile(r"/|\bor\b|(?<=female)(?=[ijne])|(?<=[tg])(?=imm|juv)")


class Appearance(TypedDict):
    sex: str
    age: str
    plumage: str


def read_appearance(label: str) -> Appearance:
    """What the label says for certain.

    “Female/juvenile” names a look that either may have, so it gives no sex or age and is kept as
    the plumage “female or juvenile”.
    """
    text = re.sub(r"[\s_-]+", " ", label.lower())
    subject = re.split(r"\bwith\b", text)[0]
    looks = [look for part in _ALTERNATIVES.split(subject) for look in _looks(part) if any(look)]
    if not looks:
        return Appearance(sex="", age="", plumage="")
    if len(set(looks)) == 1:
        sex, age, plumage = looks[0]
        return Appearance(sex=sex, age=age, plumage=plumage)
    either = " or ".join(" ".join(filter(None, reversed(look))) for look in looks)
    return Appearance(sex="", age="", plumage=either)


def _looks(text: str) -> list[tuple[str, str, str]]:
    """“Adult, male” is one look, but “adult, immature” is two."""
    looks = [_look(part) for part in text.split(",")]
    disagree = any(len(set(field) - {""}) > 1 for field in zip(*looks, strict=True))
    return looks if disagree else [_look(text)]


def _look(text: str) -> tuple[str, str, str]:
    return _named(_SEXES, text), _named(_AGES, text), _named(_PLUMAGES, text)


def _named(patterns: dict[str, str], text: str) -> str:
    found = [name for name, pattern in patterns.items() if re.search(pattern, text)]
    return found[0] if len(found) == 1 else ""
