"""A bird lifted from its photo, with its legs set apart and its flaws scored."""

from dataclasses import dataclass

import cv2
import numpy as np

from ml_core.arrays import Bools, Floats
from ml_core.geometry import PARTS
from ml_core.plates.filters import blur, depth, distance_to, lab_picture, opened, ramp
from ml_core.plates.foreground import Foreground, with_parts
from ml_core.plates.matting import matte
from ml_core.plates.outlines import hull, outline_of, smoothed, solid, tip, values_at
from ml_core.plates.specimens import BEAK, BODY, EYE, LEG, TAIL, View, centre_of, visible
from ml_core.recogniser.numerics import sigmoid

SMALLEST_AREA = 1500
BILL_TIP, TAIL_TIP = len(PARTS), len(PARTS) + 1
"""The landmarks that follow the parts."""


@dataclass(frozen=True)
class Cutout:
    view: View
    lab: Floats
    patches: Floats
    body: Bools
    """The whole bird but its legs."""
    legs: Bools
    clear: Floats
    """How surely each pixel shows the body, and not a twig or the background."""
    landmarks: Floats
    """The twelve parts, then the tips of the bill and the tail."""
    flaws: float
    """0 for a sharp, whole bird that parts cleanly from its background."""

    @property
    def size(self) -> float:
        return float(np.sqrt(self.body.sum()))


def cut_out(
    view: View, patches: Floats, foreground: Foreground, alpha: Floats | None = None
) -> Cutout | None:
    """None when no bird can be told from the background. Give ``alpha`` if it is known."""
    logits = foreground.bird_logits(patches)
    if alpha is None:
        alpha = matte(view.pixels, with_parts(logits, view.parts))
    near_legs = (foreground.leg_logits(patches) > 0) & ~_along_spine(alpha, view.parts)
    body, legs = _body_and_legs(alpha > 0.5, near_legs)
    if body.sum() < SMALLEST_AREA:
        return None
    lab = lab_picture(view.pixels)
    outline = outline_of(body)
    size = np.sqrt(body.sum())
    bill = float(np.linalg.norm(view.parts[BEAK] - view.parts[EYE]))
    tips = [
        tip(outline, view.parts[BEAK], view.parts[EYE], max(0.3 * size, 1.6 * bill)),
        tip(outline, view.parts[TAIL], centre_of(view.parts, BODY), 0.45 * size),
    ]
    inside = depth(body)
    feet_and_perch = blur(near_legs.astype(np.float32), 4) * ramp(inside, 0.11 * size, 0.05 * size)
    clear = alpha * ramp(inside, 1, 3) * sigmoid(logits + 2) * (1 - feet_and_perch)
    flaws = _flaws(view, lab, logits, body, legs)
    return Cutout(view, lab, patches, body, legs, clear, np.vstack([view.parts, tips]), flaws)


def _along_spine(alpha: Floats, parts: Floats) -> Bools:
    """From the body to the tail and to the bill, which are thin like legs and may lie near them."""
    spine = np.zeros(alpha.shape, np.uint8)
    for end in visible(parts[[TAIL, BEAK]]):
        line = np.array([centre_of(parts, BODY), end], np.int32)
        cv2.polylines(spine, [line], False, 1, int(0.2 * np.sqrt(alpha.sum())) + 1)
    return spine > 0


def _body_and_legs(mask: Bools, near_legs: Bools) -> tuple[Bools, Bools]:
    whole = solid(mask)
    body = solid(whole & ~(near_legs & ~opened(whole, 0.19 * np.sqrt(whole.sum()))))
    return body, mask & ~body & near_legs


def _flaws(view: View, lab: Floats, logits: Floats, body: Bools, legs: Bools) -> float:
    outline = outline_of(body)
    size = np.sqrt(body.sum())
    height, width = body.shape
    inside = depth(body)

    at_border = ((outline <= 0) | (outline >= (width - 1, height - 1))).any(1).sum() / size
    ragged = np.linalg.norm(outline - smoothed(outline, 7), axis=1).mean()
    guessed = logits > 0
    disputed = ((guessed ^ body) & ~legs).sum() / body.sum()
    covered = (1 - sigmoid(logits[inside > 3])).mean() if inside.max() > 3 else 1
    missed = values_at(distance_to(body), visible(np.delete(view.parts, LEG, axis=0))).sum() / size
    spread_wings = (distance_to(hull(body.shape, view.parts))[body] > 0.22 * size).mean()

    light = lab[..., 0]
    detail = np.abs(light - blur(light, 1.5))
    sharpness = detail[body].mean() / (light[body].std() + 10)
    burnt = ((light[body] > 98) | (light[body] < 3)).mean()
    return float(
        1.5 * min(at_border, 1.5)
        + 1.2 * ragged
        + 6 * disputed
        + 8 * covered
        + 4 * min(missed, 0.5)
        + 2.5 * max(0.85 - view.resolution, 0)
        + 20 * max(0.07 - sharpness, 0)
        + 2 * burnt
        + 14 * np.clip(spread_wings - 0.04, 0, 0.2)
    )
