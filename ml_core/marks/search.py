"""Finding up to three reliable, distinct marks between two species."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ml_core.arrays import Floats
from ml_core.averages import known_mean
from ml_core.geometry import PARTS
from ml_core.marks.candidates import Candidate, learn_candidates
from ml_core.marks.colouring import VIVID
from ml_core.marks.descriptions import Veto, describe
from ml_core.marks.examples import choose_examples
from ml_core.marks.placement import Placement, place
from ml_core.marks.plumages import COLOURED_PARTS, Flock, Specimen, likest_plumages
from ml_core.marks.results import Description, Mark, PairMarks
from ml_core.marks.surfaces import Surfaces
from ml_core.marks.validation import (
    EVERY_PHOTO,
    FOLDS,
    Folds,
    accuracy,
    boundary,
    lower_bound,
    merit,
    outcomes,
)
from ml_core.marks.wording import MOST_MARKS

MOST_OVERLAP = 0.05
SHORTLIST = 50
LEAST_ON_BIRD = 0.6
BOLDNESS_WEIGHT = 0.16
SHOWN_WEIGHT = 0.1
LEADERS = 3
"""Tested on each fold, since one alone makes a noisy estimate."""
LEAST_HELD_BY_BEST = 0.75
LEAST_WORDS_MERIT = 0.72
LEAST_HELD = 0.78
LEAST_HELD_BOUND = 0.68


@dataclass(eq=False)
class Finding:
    """A candidate that lies on the bird and can be put into words."""

    candidate: Candidate
    placement: Placement
    description: Description
    words_merit: Floats
    """In each view."""


def find_marks(
    first: Sequence[Specimen], second: Sequence[Specimen], is_untrue: Veto = lambda *_: False
) -> PairMarks:
    """Each species needs ``FEWEST_PHOTOS``. List one photographer's photos together."""
    flocks = likest_plumages(first, second)
    return PairMarks((flocks[0].plumage, flocks[1].plumage), Search(*flocks, is_untrue).marks())


class Search:
    def __init__(self, first: Flock, second: Flock, is_untrue: Veto) -> None:
        self.is_untrue = is_untrue
        self.specimens = first.specimens + second.specimens
        self.colours = np.concatenate([first.colours, second.colours])
        self.typical = np.concatenate([first.typical, second.typical])
        self.folds = Folds(len(first.specimens), len(second.specimens))
        self.surfaces = Surfaces([specimen.surface for specimen in self.specimens])
        self.candidates = learn_candidates(self.surfaces, self.folds)
        self._findings: dict[int, Finding | None] = {}

    def marks(self) -> list[Mark]:
        """The marks chosen with every photo, each kept only if choosing that way holds up.

        The ranking is made again with each fold unseen, and its best are tested on that fold: the
        best of all, or the pair has no mark, and the best on each mark's part. A mark is credited
        with the lower of that accuracy and its own.
        """
        if not self.candidates:
            return []
        is_first = self.folds.is_first
        scores = np.array([candidate.scores for candidate in self.candidates])
        merits = merit(scores, is_first, self.folds.visible)
        if merits[:, EVERY_PHOTO].max() < LEAST_HELD_BY_BEST:
            return []
        *rankings, ranking = (self._rank(merits[:, view], view) for view in range(FOLDS + 1))
        if self._nested_accuracy(rankings) < LEAST_HELD_BY_BEST:
            return []

        kept: list[tuple[Finding, float]] = []
        for finding in ranking:
            if len(kept) == MOST_MARKS or not (held := self._holds(finding, kept, rankings)):
                continue
            # "Red" tells a birder more than "boldly marked" does of the same part.
            vivid = (
                (other, other_held)
                for other in (ranking if finding.candidate.kind == "pattern" else ())
                if other.placement.part == finding.placement.part
                and VIVID.intersection(other.description.colours)
                and (other_held := self._holds(other, kept, rankings))
            )
            kept.append(next(vivid, (finding, held)))
        return [self._mark(finding, held) for finding, held in kept]

    def _holds(
        self,
        finding: Finding,
        kept: Sequence[tuple[Finding, float]],
        rankings: Sequence[list[Finding]],
    ) -> float | None:
        """How often it held, or None if it is unreliable or repeats a mark already kept."""
        place, is_first = finding.placement, self.folds.is_first
        if finding.words_merit[EVERY_PHOTO] < LEAST_WORDS_MERIT or any(
            place.part == better.placement.part or place.tanimoto(better.placement) > MOST_OVERLAP
            for better, _ in kept
        ):
            return None
        own = self._outcomes(finding, EVERY_PHOTO)
        on_part = [[f for f in ranked if f.placement.part == place.part] for ranked in rankings]
        held = min(self._nested_accuracy(on_part), float(accuracy(own, is_first)))
        photos = 4 / (1 / np.bincount(is_first[~np.isnan(own)])).sum()
        reliable = held >= LEAST_HELD and lower_bound(held, photos) >= LEAST_HELD_BOUND
        return held if reliable else None

    def _rank(self, merits: Floats, view: int) -> list[Finding]:
        """The best first: by the POOF and its words, and a little if bold and seldom hidden."""
        worth = {}
        for index in np.argsort(-merits)[:SHORTLIST]:
            if index not in self._findings:
                self._findings[index] = self._examine(self.candidates[index])
            if found := self._findings[index]:
                words = found.words_merit[view] + BOLDNESS_WEIGHT * found.description.boldness
                shown = np.mean(~np.isnan(found.candidate.scores[view]))
                worth[found] = merits[index] + words + SHOWN_WEIGHT * shown
        return sorted(worth, key=lambda found: -worth[found])

    def _nested_accuracy(self, rankings: Sequence[list[Finding]]) -> float:
        """Of each ranking's leaders on the fold that it never saw. Having none is a guess."""
        right = np.full(len(self.specimens), 0.5)
        for view, ranking in enumerate(rankings):
            if leaders := [self._outcomes(finding, view) for finding in ranking[:LEADERS]]:
                unseen = ~self.folds.visible[view]
                right[unseen] = known_mean(np.array(leaders), axis=0)[unseen]
        return float(accuracy(right, self.folds.is_first))

    def _outcomes(self, finding: Finding, view: int) -> Floats:
        scores, is_first = finding.candidate.scores[view], self.folds.is_first
        return outcomes(scores, boundary(scores, is_first, self.folds.visible[view]), is_first)

    def _examine(self, candidate: Candidate) -> Finding | None:
        placement, is_first = place(candidate, self.surfaces), self.folds.is_first
        if placement.on_bird < LEAST_ON_BIRD:
            return None
        words = describe(candidate.kind, placement, self.surfaces, is_first, self.is_untrue)
        if words is None:
            return None
        words_merit = merit(words.measure, is_first, self.folds.visible)
        return Finding(candidate, placement, words, words_merit)

    def _mark(self, finding: Finding, held: float) -> Mark:
        candidate, placement, words = finding.candidate, finding.placement, finding.description
        is_first, part = self.folds.is_first, PARTS[placement.part]
        scores = candidate.scores[EVERY_PHOTO]
        # An example must bear out the words as well as the POOF, and be no odd bird.
        everyone = self.folds.visible[EVERY_PHOTO]
        true = outcomes(words.measure, boundary(words.measure, is_first, everyone), is_first) == 1
        true &= self.typical
        shown = ~np.isnan(scores)
        firsts, seconds = (
            members & true if (members & true).any() else members
            for members in (shown & is_first, shown & ~is_first)
        )
        other_colours = self.colours[:, [name != part for name in COLOURED_PARTS]]
        one, other = choose_examples(scores, other_colours, self.surfaces.points, firsts, seconds)
        return Mark(
            part=part,
            kind=candidate.kind,
            region=placement.region,
            phrases=words.phrases,
            colours=words.colours,
            swatches=words.swatches,
            held=round(held, 3),
            examples=(self.specimens[one].key, self.specimens[other].key),
        )
