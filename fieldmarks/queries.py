"""What pages and the API ask of this app. The number of queries never grows with the guide."""

from fieldmarks.comparing import MarkView, PairView, compare
from fieldmarks.models import LookAlike, SpeciesTree, UnrelatedPair
from ml_core.trees import Tree
from species.models import Species

__all__ = [
    "MarkView",
    "PairView",
    "compare",
    "look_alikes",
    "species_tree",
    "unrelated_look_alikes",
]


def look_alikes(species: Species) -> list[LookAlike]:
    """The five nearest, nearest first."""
    return list(species.look_alikes.select_related("other"))


def species_tree(kind: str) -> Tree | None:
    """The "life" or "visual" tree. It learns of added and removed species at the next training."""
    nodes = SpeciesTree.objects.filter(kind=kind).values_list("nodes", flat=True).first()
    return Tree(**nodes) if nodes else None


def unrelated_look_alikes() -> list[UnrelatedPair]:
    return list(UnrelatedPair.objects.select_related("first", "second"))
