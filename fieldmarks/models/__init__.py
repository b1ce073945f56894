from fieldmarks.models.comparisons import Comparison, FieldMark, Note
from fieldmarks.models.likeness import LookAlike, SpeciesTree, UnrelatedPair
from fieldmarks.models.plates import Plate

__all__ = ["Comparison", "FieldMark", "LookAlike", "Note", "Plate", "SpeciesTree", "UnrelatedPair"]
