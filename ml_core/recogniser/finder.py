"""Finding the birds in a whole photo with the small network."""

from dataclasses import dataclass

import numpy as np

from ml_core.arrays import Floats
from ml_core.backbone import PATCH, Backbone, Tokens, grid_for
from ml_core.geometry import Box, Point
from ml_core.imaging import Photo
from ml_core.recogniser.answer import Clicks
from ml_core.recogniser.blobs import Blob, find_blobs
from ml_core.recogniser.numerics import sigmoid
from ml_core.recogniser.token_head import TokenHead

GLANCE_TOKENS = 192
SEARCH_TOKENS = 900
CLOSE_ENOUGH = 0.36
"""A bird that spans less of the window than this is looked at again from closer."""
ZOOMED_SHARE = 0.55
FAINTEST = 0.1
TRIES = 2


@dataclass(frozen=True)
class FinderWeights:
    head: TokenHead
    """Two channels: on a bird, and on a bird's head."""
    presence: Floats
    """Logistic weights on the class token, then the bias: is a bird in the window?"""


@dataclass(frozen=True)
class Finding:
    box: Box
    others: list[Box]


@dataclass(frozen=True)
class _View:
    window: Box
    blobs: list[Blob]
    presence: float


def look(network: Backbone, photo: Photo, window: Box, tokens: int) -> Tokens:
    columns, rows = grid_for(window.width, window.height, tokens)
    return network(photo.render(window, columns * PATCH, rows * PATCH))


def square_around(centre: Point, side: float, frame: Box) -> Box:
    """A square window, moved and cut as needed to lie in the frame."""
    width, height = min(side, frame.width), min(side, frame.height)
    x = min(max(centre[0] - width / 2, 0), frame.width - width)
    y = min(max(centre[1] - height / 2, 0), frame.height - height)
    return Box(x, y, width, height)


class BirdFinder:
    def __init__(self, weights: FinderWeights, network: Backbone) -> None:
        self._weights, self._network = weights, network

    def find(self, photo: Photo, clicks: Clicks) -> Finding | None:
        """The clicked bird, or else the most prominent. With a click there is always one."""
        view = self._view(photo, photo.frame, GLANCE_TOKENS)
        if clicks.points:
            return _finding(self._clicked(photo, view, clicks.points), view)
        box = self._most_prominent(photo, view)
        if box is None and photo.frame.area > GLANCE_TOKENS * PATCH**2:
            view = self._view(photo, photo.frame, SEARCH_TOKENS)
            box = self._most_prominent(photo, view)
        return _finding(box, view) if box else None

    def _most_prominent(self, photo: Photo, view: _View) -> Box | None:
        blobs = [blob for blob in view.blobs if blob.strength > FAINTEST]
        for blob in sorted(blobs, key=lambda b: _prominence(b, view.window), reverse=True)[:TRIES]:
            blob, closest = self._close_in(photo, blob, view)
            if closest.presence > 0.5 and blob.strength > 0.5:
                return blob.box
        return None

    def _clicked(self, photo: Photo, view: _View, points: list[Point]) -> Box:
        span = Box.from_corners(*np.min(points, axis=0), *np.max(points, axis=0))
        length = float(np.hypot(span.width, span.height))

        def remoteness(blob: Blob) -> float:
            return sum(blob.distance_to(point) for point in points) / len(points)

        def at_the_clicks(view: _View) -> Blob | None:
            blobs = [blob for blob in view.blobs if blob.strength > 0.5]
            blob = min(blobs, key=remoteness, default=None)
            reach = max(0.3 * length, 0.09 * view.window.longer_side)
            return blob if blob and remoteness(blob) < reach else None

        blob = at_the_clicks(view)
        side = max(2.2 * length, photo.frame.longer_side / (4 if len(points) == 1 else 20))
        # From afar, a small bird is missed, or merges with a large one beside it.
        if blob is None or blob.box.longer_side > side:
            close = self._view(photo, square_around(span.centre, side, photo.frame), GLANCE_TOKENS)
            near = at_the_clicks(close)
            if blob is None or (near and _is_whole_bird(near, close.window)):
                blob, view = near, close
        if blob is None:
            return span.grown(0.25 * length).clipped(photo.frame) if length > 8 else view.window
        box = self._close_in(photo, blob, view)[0].box
        # Clicks that are close together mean a bird seen end on, and say little of its size.
        if length < 0.2 * box.longer_side:
            return box
        bounded = box.clipped(span.grown(0.8 * length))
        return bounded if bounded.area else box

    def _close_in(self, photo: Photo, blob: Blob, view: _View) -> tuple[Blob, _View]:
        for _ in range(2):
            if blob.box.longer_side >= CLOSE_ENOUGH * view.window.longer_side:
                break
            side = max(blob.box.longer_side / ZOOMED_SHARE, view.window.longer_side / 8)
            window = square_around(blob.box.centre, side, photo.frame)
            view = self._view(photo, window, GLANCE_TOKENS)
            expected = blob.box
            blob = max(view.blobs, key=lambda b: b.strength * (b.box.overlap(expected) + 0.01))
        return blob, view

    def _view(self, photo: Photo, window: Box, tokens: int) -> _View:
        seen = look(self._network, photo, window, tokens)
        chances = sigmoid(self._weights.head(seen.patches))
        presence = sigmoid(np.append(seen.summary, 1) @ self._weights.presence)
        return _View(window, find_blobs(chances[..., 0], chances[..., 1], window), float(presence))


def _is_whole_bird(blob: Blob, window: Box) -> bool:
    clear_of_the_edges = blob.box.clipped(window.grown(-window.longer_side / 28))
    return blob.has_head and clear_of_the_edges.area > 0.98 * blob.box.area


def _prominence(blob: Blob, window: Box) -> float:
    """Large, central, certain and with a head: the bird that the photographer meant."""
    off_centre = np.subtract(blob.box.centre, window.centre) / (window.width, window.height)
    centrality = 1 - float(np.linalg.norm(off_centre))
    return len(blob.points) * centrality * blob.strength**2 * (1 if blob.has_head else 0.4)


def _finding(box: Box, view: _View) -> Finding:
    others = [
        blob.box
        for blob in view.blobs
        if blob.has_head and blob.strength > 0.9 and blob.box.clipped(box).area < blob.box.area / 2
    ]
    return Finding(box, [other for other in others if box.clipped(other).area < 0.7 * box.area])
