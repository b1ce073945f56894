"""Naming a group when the species is in doubt."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

import numpy as np

from ml_core.arrays import Floats
from ml_core.recogniser.answer import Group
from ml_core.recogniser.classifier import assurance
from ml_core.release import ReleaseSpecies

type Rank = Literal["pair", "genus", "family"]


class Groups:
    def __init__(self, species: Sequence[ReleaseSpecies], pairs: Mapping[str, list[str]]) -> None:
        self._photo_counts = np.array([one.training_photos for one in species])
        numbers = {one.code: number for number, one in enumerate(species)}
        self._members: dict[tuple[Rank, str], list[int]] = defaultdict(list)
        for name, codes in pairs.items():
            self._members["pair", name] = [numbers[code] for code in codes]
        for number, one in enumerate(species):
            self._members["genus", one.genus].append(number)
        for number, one in enumerate(species):
            if one.family:
                self._members["family", one.family].append(number)
        self._of_species: dict[int, list[tuple[Rank, str]]] = defaultdict(list)
        for key, members in sorted(self._members.items(), key=lambda item: len(item[1])):
            for number in members if len(members) > 1 else ():
                self._of_species[number].append(key)

    def smallest_sure(self, probabilities: Floats, threshold: float) -> Group | None:
        """The smallest group round the likeliest species that would pass for a confident answer."""
        for rank, name in self._of_species[int(probabilities.argmax())]:
            members = self._members[rank, name]
            if assurance(probabilities, self._photo_counts, members) >= threshold:
                return Group(rank, name, float(probabilities[members].sum()))
        return None

    def members(self, group: Group) -> list[int]:
        return self._members[group.rank, group.name]

    def close_relatives(self, species: int) -> Iterator[int]:
        """Those of its genus, and those that birders pair it with."""
        keys = [key for key in self._of_species[species] if key[0] != "family"]
        yield from sorted({number for key in keys for number in self._members[key]} - {species})
