"""Telling bird from background, and legs from the rest, on the small backbone's patch tokens."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from ml_core.arrays import Bools, Floats
from ml_core.backbone import PATCH
from ml_core.plates.filters import blur, distance_to, glow, resize
from ml_core.plates.matting import matte
from ml_core.plates.specimens import BODY, HEAD, LEG, View, visible

DOTS = 7
"""A patch's mask is predicted as this many dots a side."""
COMPONENTS = 24


@dataclass(frozen=True)
class Foreground:
    """A two-layer network that draws each patch's share of the bird, and a linear leg score."""

    mean: Floats
    axes: Floats
    hidden_weights: Floats
    hidden_biases: Floats
    dot_weights: Floats
    dot_biases: Floats
    leg_weights: Floats

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**{name: arrays[name].astype(np.float32) for name in arrays})

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **{k: v.astype(np.float16) for k, v in vars(self).items()})

    def bird_logits(self, patches: Floats) -> Floats:
        """For every pixel."""
        rows, columns = patches.shape[:2]
        hidden = _with_neighbours(patches, self.mean, self.axes) @ self.hidden_weights
        dots = np.maximum(hidden + self.hidden_biases, 0) @ self.dot_weights + self.dot_biases
        dots = dots.reshape(rows, columns, DOTS, DOTS).swapaxes(1, 2).reshape(rows * DOTS, -1)
        return resize(blur(dots.clip(-8, 8), 1), columns * PATCH, rows * PATCH)

    def leg_logits(self, patches: Floats) -> Floats:
        return _linear_logits(patches, self.leg_weights)


def learn_foreground(
    views: Sequence[View], tokens: Sequence[Floats], rounds: int = 2
) -> Foreground:
    """Learn from part positions alone, with no drawn masks.

    A linear score, taught by the patches at the parts and far from them, gives rough masks. Colour
    sharpens those, the network learns from the result, and then teaches itself again.
    """
    from sklearn.decomposition import PCA

    pca = PCA(COMPONENTS, random_state=0).fit(
        np.concatenate([patches[::3, ::3].reshape(-1, patches.shape[2]) for patches in tokens])
    )
    mean, axes = pca.mean_.astype(np.float32), pca.components_.T.astype(np.float32)
    pairs = list(zip(views, tokens, strict=True))
    bird = _fit_linear(tokens, [_bird_seeds(view) for view in views])
    legs = _fit_linear(tokens, [_leg_seeds(view) for view in views])
    masks = [
        matte(view.pixels, with_body(0.7 * _linear_logits(patches, bird), view.parts), 11, 0.5)
        for view, patches in pairs
    ]
    for _ in range(rounds - 1):
        model = Foreground(mean, axes, *_fit_network(tokens, masks, mean, axes), legs)
        masks = [
            matte(view.pixels, with_body(model.bird_logits(patches), view.parts), 6, 1.5)
            for view, patches in pairs
        ]
    return Foreground(mean, axes, *_fit_network(tokens, masks, mean, axes), legs)


def with_body(logits: Floats, parts: Floats) -> Floats:
    """The logits, raised between the parts of the head and between those of the body."""
    inside = _hull(logits.shape, parts[HEAD]) | _hull(logits.shape, parts[BODY])
    return logits + 3 * blur(inside.astype(np.float32), 4) ** 2


def _hull(shape: tuple[int, ...], parts: Floats) -> Bools:
    canvas = np.zeros(shape[:2], np.uint8)
    if len(points := visible(parts)):
        cv2.fillConvexPoly(canvas, cv2.convexHull(points.astype(np.int32)), 1)
    return canvas > 0


def _patches_at(view: View, parts: Floats) -> Bools:
    rows, columns = (side // PATCH for side in view.pixels.shape[:2])
    found = np.zeros((rows, columns), bool)
    x, y = np.clip(visible(parts) // PATCH, 0, (columns - 1, rows - 1)).astype(int).T
    found[y, x] = True
    return found


def _bird_seeds(view: View) -> tuple[Bools, Bools]:
    at_parts = _patches_at(view, view.parts)
    return at_parts, distance_to(_hull(at_parts.shape, view.parts / PATCH)) > 2.5


def _leg_seeds(view: View) -> tuple[Bools, Bools]:
    at_leg = _patches_at(view, view.parts[[LEG]])
    # The other leg and the rest of this one are not marked, so they must not count against.
    far = at_leg.any() & (glow(at_leg.shape, view.parts[LEG] / PATCH, 7) < 0.5)
    return at_leg, (far | _patches_at(view, view.parts)) & ~at_leg


def _fit_linear(tokens: Sequence[Floats], seeds: Sequence[tuple[Bools, Bools]]) -> Floats:
    """Logistic weights, then the bias, from each picture's patches for and against."""
    from sklearn.linear_model import LogisticRegression

    pairs = list(zip(tokens, seeds, strict=True))
    positive = np.concatenate([patches[chosen] for patches, (chosen, _) in pairs])
    negative = np.concatenate([patches[chosen][::7] for patches, (_, chosen) in pairs])
    model = LogisticRegression(C=0.002, class_weight="balanced", max_iter=300, tol=1e-3).fit(
        np.concatenate([positive, negative], dtype=np.float32),
        np.repeat([1, 0], [len(positive), len(negative)]),
    )
    return np.append(model.coef_[0], model.intercept_).astype(np.float32)


def _linear_logits(patches: Floats, weights: Floats) -> Floats:
    rows, columns = patches.shape[:2]
    logits = (patches @ weights[:-1] + weights[-1]).clip(-8, 8)
    return blur(resize(logits, columns * PATCH, rows * PATCH), 2)


def _with_neighbours(patches: Floats, mean: Floats, axes: Floats) -> Floats:
    """A row a patch: its token, and the main components of the nine tokens round it."""
    rows, columns = patches.shape[:2]
    centred = (patches - mean) / 2
    reduced = np.pad(centred @ axes / 3, ((1, 1), (1, 1), (0, 0)))
    around = [reduced[y : y + rows, x : x + columns] for y in range(3) for x in range(3)]
    return np.concatenate([centred, *around], axis=2).reshape(rows * columns, -1)


def _fit_network(
    tokens: Sequence[Floats], masks: Sequence[Floats], mean: Floats, axes: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    random = np.random.default_rng(0)
    features, targets = [], []
    for patches, mask in zip(tokens, masks, strict=True):
        rows, columns = patches.shape[:2]
        dots = resize(mask, columns * DOTS, rows * DOTS) > 0.5
        dots = dots.reshape(rows, DOTS, columns, DOTS).swapaxes(1, 2).reshape(rows * columns, -1)
        on_edge = dots.any(1) & ~dots.all(1)
        kept = on_edge | (random.random(len(dots)) < 0.35)
        features.append(_with_neighbours(patches, mean, axes)[kept])
        targets.append(dots[kept])
    network = MLPClassifier(
        (160,), alpha=0.1, batch_size=512, learning_rate_init=0.0015, max_iter=6, random_state=0
    )
    with warnings.catch_warnings():
        # Stopping early is the point: it keeps the network from learning the masks' mistakes.
        warnings.simplefilter("ignore", ConvergenceWarning)
        network.fit(np.concatenate(features), np.concatenate(targets))
    return network.coefs_[0], network.intercepts_[0], network.coefs_[1], network.intercepts_[1]
