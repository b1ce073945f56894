"""From descriptors, and perhaps a place, to the ranked species and a verdict."""

import numpy as np

from ml_core.arrays import Floats
from ml_core.ranges import Weighing, weigh_by_place
from ml_core.recogniser.answer import FEW_PHOTOS, Answer, Candidate, Relative, Whereabouts
from ml_core.recogniser.classifier import assurance
from ml_core.recogniser.groups import Groups
from ml_core.release import Release

MOST_RELATIVES = 3


class Namer:
    def __init__(self, release: Release) -> None:
        self._release, self._species = release, release.species
        self._classifier = release.classifier()
        self._codes = [one.code for one in self._species]
        self._photo_counts = np.array([one.training_photos for one in self._species])
        self._learned = self._photo_counts > 0
        self.groups = Groups(self._species, release.manifest.pairs)

    def photo_probabilities(self, descriptors: Floats) -> Floats:
        """For every species of the guide, from the expanded descriptors of one bird."""
        # Photos of one bird share their errors, so they are averaged, not multiplied.
        logits = self._classifier.logits(descriptors).mean(axis=0)
        probabilities = np.zeros(len(self._species))
        probabilities[self._learned] = self._classifier.probabilities(logits)
        return probabilities

    def name(self, descriptors: Floats, whereabouts: Whereabouts | None, top: int) -> Answer:
        weighing = self._weigh(self.photo_probabilities(descriptors), whereabouts)
        probabilities, threshold = weighing.probabilities, self._classifier.confident_from
        ranking = [int(number) for number in weighing.ranking(top) if self._learned[number]]
        first = int(probabilities.argmax())
        relatives = self._thin_relatives(first, weighing)
        # Out of its range, a bird is more likely the local relative that we never learned.
        stands_in = weighing.rare[first] and any(not one.training_photos for one in relatives)
        # Nor may the place alone turn a rarity that the photo is sure of into a sure common bird.
        overruled = np.delete(weighing.photo_probabilities, first).max() >= threshold
        assured = assurance(probabilities, self._photo_counts) >= threshold
        sure = assured and not (stands_in or overruled)
        return Answer(
            verdict="confident" if sure else "unsure",
            release=self._release.id,
            results=[self._candidate(number, weighing) for number in ranking],
            group=None if sure else self.groups.smallest_sure(probabilities, threshold),
            thin_relatives=relatives[:MOST_RELATIVES],
            place_used=weighing.inside,
            outside_mapped_area=whereabouts is not None and not weighing.inside,
        )

    def _weigh(self, probabilities: Floats, whereabouts: Whereabouts | None) -> Weighing:
        atlas = self._release.ranges
        if atlas and whereabouts:
            return weigh_by_place(atlas, self._codes, probabilities, whereabouts)
        mapped = np.array([atlas is not None and code in atlas.index for code in self._codes])
        unknown = np.full(len(mapped), np.nan)
        return Weighing(probabilities, probabilities, np.zeros_like(mapped), mapped, unknown, False)

    def _candidate(self, number: int, weighing: Weighing) -> Candidate:
        species = self._species[number]
        return Candidate(
            code=species.code,
            common_name=species.common_name,
            scientific_name=species.scientific_name,
            probability=float(weighing.probabilities[number]),
            photo_probability=float(weighing.photo_probabilities[number]),
            rare_here=bool(weighing.rare[number]),
            range_known=bool(weighing.range_known[number]),
            training_photos=species.training_photos,
        )

    def _thin_relatives(self, first: int, weighing: Weighing) -> list[Relative]:
        """Those that could be here, the least learned first, then the likeliest."""
        thin = [
            (self._species[number], weighing.probabilities[number])
            for number in self.groups.close_relatives(first)
            if self._species[number].training_photos < FEW_PHOTOS and not weighing.rare[number]
        ]
        thin.sort(key=lambda pair: (pair[0].training_photos > 0, -pair[1]))
        return [Relative(one.code, one.common_name, one.training_photos) for one, _ in thin]
