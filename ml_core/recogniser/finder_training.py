"""Teaching the finder from boxes and parts, with no masks.

Patches at a part are bird and patches outside the box are not. Inside the box, each row and each
column must hold some bird, in proportion to how much of it the box covers.
"""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from ml_core.arrays import Floats
from ml_core.backbone import Backbone
from ml_core.geometry import PART_INDEX, Box
from ml_core.recogniser.finder import CLOSE_ENOUGH, GLANCE_TOKENS, FinderWeights, look
from ml_core.recogniser.numerics import sigmoid
from ml_core.recogniser.scenes import Scene
from ml_core.recogniser.token_head import fit_token_head, patch_centres

_HEAD = [PART_INDEX[part] for part in ("eye", "crown", "forehead", "throat")]
_BODY = [PART_INDEX[part] for part in ("back", "belly", "wing", "tail", "leg")]


def fit_finder(
    scenes: Iterable[Scene], network: Backbone, report: Callable[[int, int], None], epochs: int = 6
) -> FinderWeights:
    from sklearn.linear_model import LogisticRegression

    examples, summaries, holds_bird = [], [], []
    for scene in scenes:
        frame = scene.photo.frame
        tokens = look(network, scene.photo, frame, GLANCE_TOKENS)
        rows, columns, width = tokens.patches.shape
        if scene.box or not scene.has_bird:
            scale = np.array([columns / frame.width, rows / frame.height])
            box = Box(*np.tile(scale, 2) * scene.box) if scene.box else None
            parts = None if scene.parts is None else scene.parts * scale
            slope = partial(_slope, *_targets(box, parts, rows, columns))
            examples.append((tokens.patches.reshape(-1, width).astype(np.float16), slope))
        if not scene.box or scene.box.longer_side > 0.8 * CLOSE_ENOUGH * frame.longer_side:
            summaries.append(tokens.summary)
            holds_bird.append(scene.has_bird)
    presence = LogisticRegression(alpha=100, max_iter=1000).fit(summaries, holds_bird)
    return FinderWeights(
        fit_token_head(examples, 96, 2, epochs, report),
        np.append(presence.coef_, presence.intercept_).astype(np.float32),
    )


def _targets(
    box: Box | None, parts: Floats | None, rows: int, columns: int
) -> tuple[Floats, Floats, Floats]:
    """What each patch should say, NaN where unknown, and the box's share of each row and column."""
    if box is None or parts is None:
        return np.zeros((rows * columns, 2)), np.zeros(rows), np.zeros(columns)
    down, across = (
        np.diff(np.arange(count + 1).clip(start, end))
        for count, start, end in ((rows, box.y, box.bottom), (columns, box.x, box.right))
    )
    wanted = np.where(np.outer(down, across).reshape(-1, 1) > 0, np.nan, np.zeros((1, 2)))
    offsets = np.abs(patch_centres(rows, columns)[:, None] - parts)
    on_part = offsets.max(axis=2) <= 0.5
    wanted[on_part.any(axis=1), 0] = 1
    if on_part[:, _HEAD].any():
        from_head = np.nanmin(np.linalg.norm(offsets[:, _HEAD], axis=2), axis=1)
        wanted[from_head > max(0.2 * box.longer_side, 1), 1] = 0
        wanted[on_part[:, _BODY].any(axis=1), 1] = 0
        wanted[on_part[:, _HEAD].any(axis=1), 1] = 1
    return wanted, down, across


def _slope(wanted: Floats, down: Floats, across: Floats, outputs: Floats) -> Floats:
    chances = sigmoid(outputs)
    slope = np.nan_to_num(chances - wanted) * np.where(wanted == 1, 2, 1)
    body = chances[:, 0].reshape(len(down), len(across)) * (np.outer(down, across) > 0)
    along = np.zeros_like(body)
    for grid, pull, shares in ((body, along, down), (body.T, along.T, across)):
        lines = np.flatnonzero(shares)
        best = grid[lines].argmax(axis=1)
        pull[lines, best] += 2 * (grid[lines, best] - shares[lines] / shares.max(initial=1e-9))
    slope[:, 0] += along.ravel()
    return slope
