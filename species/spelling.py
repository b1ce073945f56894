"""Birds' names without the differences of spelling that mean nothing."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=65536)
def words(name: str) -> tuple[str, ...]:
    """The name's words in lower case, without accents or apostrophes, and “grey” as “gray”."""
    plain = re.sub("[\u0300-\u036f'\u2018\u2019`]", "", unicodedata.normalize("NFKD", name))
    return tuple(re.findall(r"[^\W_]+", plain.casefold().replace("grey", "gray")))


def name_key(name: str) -> str:
    """Equal for “Le Conte's Sparrow” and “lecontes_sparrow”."""
    return "".join(words(name))
