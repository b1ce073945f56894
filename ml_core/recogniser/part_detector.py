"""Finding the twelve parts on a picture cut to the bird.

Each part is a softmax over the tokens, in which the class token stands for "hidden", and each
patch also says how far the part is from its centre.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ml_core.arrays import Floats
from ml_core.backbone import Tokens
from ml_core.geometry import PARTS
from ml_core.recogniser.numerics import softmax
from ml_core.recogniser.token_head import TokenHead, fit_token_head, patch_centres, token_rows

COUNT = len(PARTS)
VOTING_REACH = 2.3
"""Patches this near a part, in patches, learn and cast a vote for its exact place."""
TARGET_SPREAD = 0.7


@dataclass(frozen=True)
class Detection:
    places: Floats
    """(12, 2) as fractions of the picture's width and height; a best guess even where hidden."""
    visibility: Floats
    heat: Floats
    """(12, patches), each row summing to its part's visibility."""


@dataclass(frozen=True)
class PartDetector:
    head: TokenHead

    def detect(self, tokens: Tokens) -> Detection:
        rows, columns = tokens.patches.shape[:2]
        scores, offsets = _split(self.head(token_rows(tokens)))
        heat = softmax(scores, axis=0)[1:].T
        centres = patch_centres(rows, columns)
        near = np.linalg.norm(centres[:, None] - centres, axis=2) < VOTING_REACH
        weights = heat * near[(heat @ near).argmax(axis=1)] + 1e-12
        votes = centres[:, None] + offsets
        places = np.einsum("pt,tpx->px", weights, votes) / weights.sum(axis=1, keepdims=True)
        return Detection((places / (columns, rows)).clip(0, 1), heat.sum(axis=1), heat)


def fit_part_detector(
    examples: Iterable[tuple[Tokens, Floats]], report: Callable[[int, int], None], epochs: int = 5
) -> PartDetector:
    """Learn from tokens and their labelled parts, as fractions of the picture, NaN where hidden."""
    prepared = []
    for tokens, places in examples:
        rows, columns = tokens.patches.shape[:2]
        slope = partial(_slope, places * (columns, rows), rows, columns)
        prepared.append((token_rows(tokens).astype(np.float16), slope))
    return PartDetector(fit_token_head(prepared, 256, 3 * COUNT, epochs, report))


def _split(outputs: Floats) -> tuple[Floats, Floats]:
    return outputs[:, :COUNT], outputs[1:, COUNT:].reshape(-1, COUNT, 2)


def _slope(places: Floats, rows: int, columns: int, outputs: Floats) -> Floats:
    """Cross-entropy against a small Gaussian, and a Huber loss on the nearby patches' votes."""
    scores, offsets = _split(outputs)
    visible = ~np.isnan(places[:, 0])
    wanted_offsets = np.nan_to_num(places) - patch_centres(rows, columns)[:, None]
    squared = (wanted_offsets**2).sum(axis=2)
    target = softmax(-squared / (2 * TARGET_SPREAD**2), axis=0) * visible
    voters = (squared < (VOTING_REACH + 0.5) ** 2) * visible / 12

    slope = np.zeros_like(outputs)
    slope[:, :COUNT] = softmax(scores, axis=0) - np.vstack([~visible, target])
    errors = (offsets - wanted_offsets).clip(-0.5, 0.5)
    slope[1:, COUNT:] = (errors * (voters + target)[..., None]).reshape(rows * columns, -1)
    return slope
