"""Reading what photos' labels say of plumage, such as "Breeding male" or "Female or juvenile"."""

from collections.abc import Sequence

# Two labels clash when each picks from one of these lists, and they pick nothing in common.
ALTERNATIVES = (
    ({"male"}, {"female"}),
    ({"adult", "breeding"}, {"immature", "juvenile"}),
    ({"breeding"}, {"nonbreeding", "eclipse"}),
    ({"white", "light"}, {"dark", "blue"}),
)
SUBDUED = {"female", "immature", "juvenile", "nonbreeding", "eclipse"}


def clash(first: str, second: str) -> bool:
    for choices in ALTERNATIVES:
        ours, theirs = (
            {index for index, words in enumerate(choices) if words & set(label.lower().split())}
            for label in (first, second)
        )
        if ours and theirs and not ours & theirs:
            return True
    return False


def is_subdued(label: str) -> bool:
    """Whether a guide with room for one picture would rather show another plumage."""
    return bool(SUBDUED & set(label.lower().split()))


def plumage_name(labels: Sequence[str]) -> str:
    """The label of a group's first bird, unless another's contradicts it."""
    return "" if any(clash(labels[0], label) for label in labels) else labels[0]
