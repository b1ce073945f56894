"""Choosing the birds of each plate: one to set the pose, and others like it."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from ml_core.arrays import Floats
from ml_core.plates.composites import FEWEST_PHOTOS
from ml_core.plates.cutouts import BILL_TIP, TAIL_TIP, Cutout
from ml_core.plates.labels import clash, is_subdued
from ml_core.plates.plumages import plumage_distances
from ml_core.plates.poses import normalised, pose_distances, pose_faults
from ml_core.plates.specimens import Specimen, visible

MOST_PHOTOS = 7
MOST_CUT_OUT = 18
FEWEST_PARTS = 5
# Distances between two birds, in colour and in tokens, that count as 1 when they are added.
COLOUR_UNIT, TOKEN_UNIT = 40, 0.5
ALIKE, CLOSELY_ALIKE = 1.25, 0.7
SAME_EXPOSURE = 0.14
OTHER_PLUMAGE_COLOUR = 22


def shortlist(specimens: Sequence[Specimen], wanted: Collection[str] = ()) -> list[Specimen]:
    """The best posed, since cutting out is what takes the time. Labelled plumages get a place."""
    usable = [each for each in specimens if len(visible(each.parts)) >= FEWEST_PARTS]
    if len(usable) <= MOST_CUT_OUT:
        return usable
    faults = pose_faults(np.array([normalised(each.parts) for each in usable]))
    faults += [max(1 - each.box.longer_side / 260, 0) * 3 + 0.5 * each.loose for each in usable]
    faults -= [100 * (each.key in wanted) for each in usable]
    ranked = [usable[index] for index in np.argsort(faults, kind="stable")]
    chosen = ranked[:MOST_CUT_OUT]
    for specimen in ranked[MOST_CUT_OUT:]:
        labelled_alike = sum(each.plumage == specimen.plumage for each in chosen)
        if specimen.plumage and labelled_alike < MOST_PHOTOS and len(chosen) < 2 * MOST_CUT_OUT:
            chosen.append(specimen)
    return chosen


class Casting:
    """A species' cutouts, and how they compare. Birds are named by their index."""

    def __init__(self, cutouts: Sequence[Cutout], preferred: Sequence[str] = ()) -> None:
        self.cutouts = cutouts
        keys = [cutout.view.specimen.key for cutout in cutouts]
        self.chosen_leads = [keys.index(key) for key in preferred if key in keys]
        poses = np.array([normalised(cutout.view.parts) for cutout in cutouts])
        self._poses = pose_distances(poses)
        self._colours, tokens = plumage_distances(cutouts)
        self._unlike = self._colours / COLOUR_UNIT + tokens / TOKEN_UNIT
        self._labels = [cutout.view.specimen.plumage for cutout in cutouts]
        self._flaws = np.array([cutout.flaws for cutout in cutouts])
        self._faults = self._flaws + pose_faults(poses) + _foreshortening(cutouts)

    def leads(self, birds: Sequence[int]) -> list[int]:
        """Best first: well posed, cleanly cut out, and typical of the rest."""
        nearest = np.sort(self._unlike[np.ix_(birds, birds)], axis=1)[:, 1 : len(birds) // 2 + 2]
        oddness = nearest.sum(1) / max(nearest.shape[1], 1)
        return [birds[index] for index in np.argsort(self._faults[list(birds)] + 7 * oddness)]

    def companions(self, lead: int, birds: Sequence[int], closely: bool = False) -> list[int]:
        """Those in the lead's plumage, most alike first."""
        limit = CLOSELY_ALIKE if closely else ALIKE
        alike = [
            bird
            for bird in birds
            if bird not in (lead, *self.chosen_leads)
            and self._unlike[lead, bird] < limit
            and self._colours[lead, bird] < 1.3 * OTHER_PLUMAGE_COLOUR
        ]
        costs = self._unlike[lead] + 0.6 * self._poses[lead] + 0.05 * self._flaws
        costs += [clash(self._labels[lead], label) for label in self._labels]
        alike.sort(key=lambda bird: costs[bird])
        # One exposure saved twice is still one photo.
        alike = [
            bird
            for place, bird in enumerate(alike)
            if self._unlike[bird, [lead, *alike[:place]]].min() > SAME_EXPOSURE
        ]
        close = [bird for bird in alike if costs[bird] < costs[alike[0]] + 0.45]
        return alike[: np.clip(len(close), FEWEST_PHOTOS - 1, MOST_PHOTOS - 1)]

    def for_sketch(self) -> list[Cutout]:
        """Up to three birds, in the showiest plumage that there is a fair photo of."""
        birds = range(len(self.cutouts))
        faults = self._faults + [2 * is_subdued(label) for label in self._labels]
        lead = self.chosen_leads[0] if self.chosen_leads else int(faults.argmin())
        others = self.companions(lead, birds, closely=True)
        others = [bird for bird in others if not clash(self._labels[lead], self._labels[bird])]
        return [self.cutouts[bird] for bird in (lead, *others[:2])]

    def groups(self, birds: Sequence[int]) -> Iterator[list[int]]:
        """Each lead that has enough companions, followed by them."""
        chosen = [lead for lead in self.chosen_leads if lead in birds]
        for lead in chosen if self.chosen_leads else self.leads(birds):
            group = [lead, *self.companions(lead, birds)]
            if len(group) >= FEWEST_PHOTOS:
                yield group

    def in_other_plumage(self, group: Sequence[int], birds: Sequence[int]) -> list[int]:
        """A loosely labelled bird that looks different is likelier another species."""
        rest = [bird for bird in birds if bird not in group]
        if self.chosen_leads:
            return rest
        return [
            bird
            for bird in rest
            if not self.cutouts[bird].view.specimen.loose
            and self._colours[bird, group].mean() > OTHER_PLUMAGE_COLOUR
        ]


def _foreshortening(cutouts: Sequence[Cutout]) -> Floats:
    """A bird seen end on, or whose tail the mask has lost, is short for its bulk."""
    lengths = np.array(
        [np.linalg.norm(c.landmarks[TAIL_TIP] - c.landmarks[BILL_TIP]) / c.size for c in cutouts]
    )
    lengths = np.nan_to_num(lengths, nan=1)
    return np.asarray(5 * (1 - lengths / np.quantile(lengths, 0.75)).clip(0, 0.4))
