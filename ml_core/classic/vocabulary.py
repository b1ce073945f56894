"""A random vocabulary of classic POOFs, as in thesis 4.2.1."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
from threadpoolctl import threadpool_limits

from ml_core.arrays import Floats, Ints
from ml_core.classic.birds import Bird, aligned_crops
from ml_core.classic.features import BOTH_ENDS, BaseFeature
from ml_core.geometry import PARTS
from ml_core.poofs import fit_poofs
from ml_core.progress import Progress, silent

PART_PAIRS = list(combinations(range(len(PARTS)), 2))


class ClassicPoofs:
    """``count`` POOFs, each with two classes, two parts and a base feature drawn at random.

    The work goes one part pair at a time, since all the crops at once would not fit in memory.
    A POOF scores NaN on a bird that hides one of its parts.
    """

    def __init__(
        self,
        bases: Sequence[BaseFeature],
        count: int = 5000,
        C: float = 1.0,
        seed: int = 0,
        threads: int = 1,
    ) -> None:
        self.bases = bases
        self.count = count
        self.C = C
        self.seed = seed
        self.threads = threads

    def fit_transform(
        self, birds: Sequence[Bird], labels: Ints, progress: Progress = silent
    ) -> Floats:
        random = np.random.default_rng(self.seed)
        choices = len(PART_PAIRS), len(self.bases), 2
        drawn = random.integers(choices, size=(self.count, 3))
        classes = np.unique(labels)
        class_pairs = np.array([random.choice(classes, 2, replace=False) for _ in drawn])
        self.learned_: dict[tuple[int, int], tuple[Floats, Floats]] = {}

        def learn(pair: int, base: int, features: Floats, shown: Ints) -> None:
            fits = []
            for end, cells in enumerate(BOTH_ENDS):
                pairs = class_pairs[(drawn == (pair, base, end)).all(axis=1)]
                fits.append(fit_poofs(features, labels[shown], pairs, self.C, cells))
            weights, biases = zip(*fits, strict=True)
            self.learned_[pair, base] = np.concatenate(weights), np.concatenate(biases)

        return self._score(birds, learn, progress)

    def transform(self, birds: Sequence[Bird]) -> Floats:
        return self._score(birds, None, silent)

    def _score(
        self,
        birds: Sequence[Bird],
        learn: Callable[[int, int, Floats, Ints], None] | None,
        progress: Progress,
    ) -> Floats:
        def score(pair: int) -> Floats:
            shown, crops = aligned_crops(birds, *PART_PAIRS[pair])
            columns = []
            for base, extract in enumerate(self.bases):
                features = extract(crops)
                if learn:
                    learn(pair, base, features, shown)
                weights, biases = self.learned_[pair, base]
                scores = np.full((len(birds), len(biases)), np.nan, np.float32)
                scores[shown] = features @ weights.T + biases
                columns.append(scores)
            return np.hstack(columns)

        blocks = []
        with threadpool_limits(1), ThreadPoolExecutor(self.threads) as pool:
            for block in pool.map(score, range(len(PART_PAIRS))):
                blocks.append(block)
                progress("Learning POOFs", len(blocks), len(PART_PAIRS))
        return np.hstack(blocks)
