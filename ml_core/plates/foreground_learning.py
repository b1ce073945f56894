"""Learning the model that cuts birds out."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np

from ml_core.arrays import Bools, Floats
from ml_core.backbone import PATCH
from ml_core.plates.filters import distance_to, glow, resize
from ml_core.plates.foreground import (
    DOTS,
    Foreground,
    bill_path,
    core_of,
    linear_logits,
    with_neighbours,
    with_parts,
)
from ml_core.plates.matting import matte_by_colour
from ml_core.plates.outlines import hull
from ml_core.plates.specimens import LEG, View, visible

COMPONENTS = 24
UNCLEAR_SHARE = 0.4


def learn_foreground(
    views: Sequence[View], tokens: Sequence[Floats], rounds: int = 2
) -> Foreground:
    """Learn from part positions alone, with no drawn masks.

    A linear score, taught by the patches at the parts and far from them, gives rough masks. Colour
    sharpens those, and the network learns from the birds that stand out best, whose masks are
    then nearly exact. Its own guesses start the next round.
    """
    from sklearn.decomposition import PCA

    pca = PCA(COMPONENTS, random_state=0).fit(
        np.concatenate([patches[::3, ::3].reshape(-1, patches.shape[2]) for patches in tokens])
    )
    mean, axes = pca.mean_.astype(np.float32), pca.components_.T.astype(np.float32)
    bird = _fit_linear(tokens, [_bird_seeds(view) for view in views])
    legs = _fit_linear(tokens, [_leg_seeds(view) for view in views])

    def taught_by(guess: Callable[[Floats], Floats]) -> Foreground:
        masks, clarity = zip(
            *(
                matte_by_colour(
                    view.pixels,
                    with_parts(guess(patches), view.parts),
                    core_of(view.pixels.shape, view.parts),
                )
                for view, patches in zip(views, tokens, strict=True)
            ),
            strict=True,
        )
        clearest = np.argsort(clarity)[int(UNCLEAR_SHARE * len(views)) :]
        lessons = [tokens[i] for i in clearest], [masks[i] for i in clearest]
        return Foreground(mean, axes, *_fit_network(*lessons, mean, axes), legs)

    model = taught_by(lambda patches: 0.7 * linear_logits(patches, bird))
    for _ in range(rounds - 1):
        model = taught_by(model.bird_logits)
    return model


def _patches_at(view: View, parts: Floats) -> Bools:
    rows, columns = (side // PATCH for side in view.pixels.shape[:2])
    found = np.zeros((rows, columns), bool)
    x, y = np.clip(visible(parts) // PATCH, 0, (columns - 1, rows - 1)).astype(int).T
    found[y, x] = True
    return found


def _bird_seeds(view: View) -> tuple[Bools, Bools]:
    at_parts = _patches_at(view, view.parts)
    parts = view.parts / PATCH
    far = distance_to(hull(at_parts.shape, parts) | bill_path(at_parts.shape, parts)) > 2.5
    # Where the parts leave much of the box empty, spread wings may fill it.
    return at_parts, far & (np.ptp(visible(parts), axis=0).prod() > 0.45 * far.size)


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
    model = LogisticRegression(alpha=500, class_weight="balanced", max_iter=300, tol=1e-3).fit(
        np.concatenate([positive, negative], dtype=np.float32),
        np.repeat([1, 0], [len(positive), len(negative)]),
    )
    return np.append(model.coef_[0], model.intercept_).astype(np.float32)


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
        features.append(with_neighbours(patches, mean, axes)[kept])
        targets.append(dots[kept])
    network = MLPClassifier(
        (160,), alpha=0.1, batch_size=512, learning_rate_init=0.0015, max_iter=6, random_state=0
    )
    with warnings.catch_warnings():
        # Stopping early is the point: it keeps the network from learning the masks' mistakes.
        warnings.simplefilter("ignore", ConvergenceWarning)
        network.fit(np.concatenate(features), np.concatenate(targets))
    return network.coefs_[0], network.intercepts_[0], network.coefs_[1], network.intercepts_[1]
