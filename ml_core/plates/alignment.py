"""Laying cutouts exactly over one another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ml_core.arrays import Floats
from ml_core.backbone import PATCH
from ml_core.plates.cutouts import BILL_TIP, TAIL_TIP, Cutout
from ml_core.plates.filters import blur, resize, signed_depth, spread, squared_length
from ml_core.plates.outlines import outline_of
from ml_core.plates.specimens import BEAK, EYE, LEG, TAIL
from ml_core.plates.warps import flow, followed, moved, similarity, spline_map, warp

SIDE = 392
"""The bird's longer side on the canvas."""
BORDER = 16
FEATURES = 12

# How far the spline may miss each landmark. An eye is a point; a belly is anywhere thereabouts.
SLACK = np.full(TAIL_TIP + 1, 0.02)
SLACK[[EYE, BEAK, TAIL, LEG, BILL_TIP, TAIL_TIP]] = 0.0002, 0.01, 0.03, 10, 0.0005, 0.003


@dataclass(frozen=True)
class Canvas:
    shape: tuple[int, int]
    landmarks: Floats
    mapping: Floats
    """To the cutout that the canvas was laid out for."""


@dataclass(frozen=True)
class Layer:
    """A cutout on the canvas."""

    cutout: Cutout
    mapping: Floats
    lab: Floats
    clear: Floats
    inside: Floats
    """Distance from its outline, positive inside."""
    features: Floats
    """At a quarter of the size."""


def canvas_for(lead: Cutout, others: Sequence[Cutout]) -> Canvas:
    """A canvas in the lead's pose, eased halfway to the group's mean proportions."""
    fitted = [moved(c.landmarks, *similarity(c.landmarks, lead.landmarks)) for c in others]
    offsets = np.nan_to_num(np.array([lead.landmarks, *fitted]) - lead.landmarks)
    eased = lead.landmarks + (0.5 * np.median(offsets, axis=0)).clip(
        -0.06 * lead.size, 0.06 * lead.size
    )
    outline = outline_of(lead.body)
    low, high = outline.min(0), outline.max(0)
    scale = SIDE / (high - low).max()
    width, height = (((high - low) * scale + 4 * BORDER) // 8 * 8).astype(int)
    slack = np.full(len(eased), 0.05)
    slack[LEG] = SLACK[LEG]
    mapping = spline_map((eased - low) * scale + 2 * BORDER, lead.landmarks, slack, (height, width))
    return Canvas((height, width), located(lead.landmarks, mapping), mapping)


def located(points: Floats, mapping: Floats) -> Floats:
    """Where points of a photo fall on the canvas."""
    found = np.full(points.shape, np.nan)
    for index in np.flatnonzero(~np.isnan(points[:, 0])):
        nearest = squared_length(mapping[::2, ::2] - points[index].astype(np.float32))
        found[index] = np.multiply(np.unravel_index(nearest.argmin(), nearest.shape)[::-1], 2)
    return found


def align(
    canvas: Canvas, lead: Cutout, others: Sequence[Cutout], by_colour: bool = True
) -> list[Layer]:
    """The lead's layer, then the others' fitted to it.

    A spline brings the parts together. Flow on the tokens then matches wing to wing and outline to
    outline, and two flows on the pixels match bars and streaks. Between species, colours mislead.
    """
    axes = _axes([lead, *others])
    sources = [_Source(cutout, axes) for cutout in (lead, *others)]
    first = sources[0].layer(canvas.mapping)
    stages = [(_anatomy, 5.0, 7, 0.004)]
    if by_colour:
        stages += [(_plumage, 2.5, 4, 0.008), (_pattern, 4.0, 4, 0.004), (_feathers, 5.0, 2, 0.01)]
    else:
        stages += [(_edge, 3.0, 4, 0.01)]
    targets = {describe: describe(first) for describe in {stage[0] for stage in stages}}
    layers = [first]
    for source in sources[1:]:
        mapping = spline_map(canvas.landmarks, source.cutout.landmarks, SLACK, canvas.shape)
        layer = source.layer(mapping)
        for describe, window, steps, damping in stages:
            shift = flow(targets[describe], describe(layer), window, steps, damping)
            layer = source.layer(followed(layer.mapping, shift))
        layers.append(layer)
    return layers


class _Source:
    def __init__(self, cutout: Cutout, axes: Floats) -> None:
        self.cutout = cutout
        # With the background painted out, none of it can leak into a plate or steer the flow.
        lab = spread(cutout.lab, np.clip(cutout.clear * 2, 0, 1) ** 2)
        self._picture = np.dstack([lab, cutout.clear]).astype(np.float32)
        self._inside = signed_depth(cutout.body)
        self._features = (cutout.patches @ axes).astype(np.float32)

    def layer(self, mapping: Floats) -> Layer:
        height, width = mapping.shape[:2]
        picture = warp(self._picture, mapping, crisp=True)
        on_grid = (resize(mapping, width // 4, height // 4) + 0.5) / PATCH - 0.5
        clear = picture[..., 3].clip(0, 1)
        last = np.array(self._inside.shape[::-1], np.float32) - 1
        beyond_photo = np.sqrt(squared_length(np.maximum(-mapping, mapping - last).clip(0)))
        inside = warp(self._inside, mapping) - beyond_photo
        features = warp(self._features, on_grid)
        return Layer(self.cutout, mapping, picture[..., :3], clear, inside, features)


def _axes(cutouts: Sequence[Cutout]) -> Floats:
    """The directions in which tokens differ between places on a bird, scaled to unit spread."""
    groups = [c.patches[c.body[PATCH // 2 :: PATCH, PATCH // 2 :: PATCH]] for c in cutouts]
    tokens = np.concatenate([group - group.mean(0) for group in groups if len(group)])
    variances, axes = np.linalg.eigh(tokens.T @ tokens / len(tokens))
    return np.asarray(axes[:, -FEATURES:] / np.sqrt(variances[-FEATURES:].sum() + 1e-9))


def _shrunk(picture: Floats, factor: int) -> Floats:
    return resize(picture, picture.shape[1] // factor, picture.shape[0] // factor)


def _anatomy(layer: Layer) -> Floats:
    edge = np.tanh(_shrunk(layer.inside, 4) / 10)
    near = np.clip(edge + 1, 0, 1)
    features = layer.features - (layer.features * near[..., None]).sum((0, 1)) / (near.sum() + 1)
    return np.dstack([features * near[..., None], 0.8 * edge])


def _edge(layer: Layer) -> Floats:
    return np.dstack([np.tanh(_shrunk(layer.inside, 4) / reach) for reach in (4, 10)])


def _plumage(layer: Layer) -> Floats:
    return np.dstack([_anatomy(layer), _shrunk(layer.lab, 4) / 70])


def _pattern(layer: Layer) -> Floats:
    lab = _shrunk(layer.lab, 2)
    return np.dstack([_contrast(lab, 6), np.tanh(_shrunk(layer.inside, 2) / 4)])


def _feathers(layer: Layer) -> Floats:
    return np.dstack([_contrast(layer.lab[..., :1], 3), np.tanh(layer.inside / 3)])


def _contrast(picture: Floats, sigma: float) -> Floats:
    """Detail finer than sigma, in units of its own local strength, whatever the light was."""
    detail = np.atleast_3d(blur(picture, 0.8) - blur(picture, sigma))
    return np.asarray(detail / np.sqrt(blur(squared_length(detail), 2 * sigma) + 9)[..., None] / 2)
