"""From the finder's maps of bird and head to a box for each bird."""

from dataclasses import dataclass

import cv2
import numpy as np

from ml_core.arrays import Bools, Floats, Ints
from ml_core.geometry import Box, Point
from ml_core.recogniser.token_head import patch_centres


@dataclass(frozen=True, eq=False)
class Blob:
    """One bird, or something like one, in the photo's pixels."""

    box: Box
    strength: float
    has_head: bool
    points: Floats
    """The centres of its patches."""

    def distance_to(self, point: Point) -> float:
        return float(np.linalg.norm(self.points - point, axis=1).min())


def find_blobs(body: Floats, head: Floats, window: Box) -> list[Blob]:
    """``body`` and ``head`` are the chances, patch by patch, over ``window``."""
    mask = body >= min(0.5, 0.6 * float(body.max()))
    owners, heads = _assign_patches(mask, (head > 0.5) & mask)
    rows, columns = body.shape
    scale = np.array([window.width / columns, window.height / rows])
    origin = np.array([window.x, window.y])
    centres = patch_centres(rows, columns)
    blobs = []
    for owner in np.unique(owners[mask]):
        own = owners == owner
        fringe = cv2.dilate(own.astype(np.uint8), np.ones((3, 3), np.uint8)).astype(bool) & ~mask
        chances = body * (own | fringe)
        extents = np.array([_extent(chances.max(axis), own.any(axis)) for axis in (0, 1)])
        corners = extents.T * scale + origin
        points = centres[own.ravel()] * scale + origin
        box = Box.from_corners(*corners.ravel())
        blobs.append(Blob(box, float(chances.max()), bool(owner <= heads), points))
    return blobs


def _assign_patches(mask: Bools, head: Bools) -> tuple[Ints, int]:
    """Number each bird's patches, those with a head first, and count the heads.

    Birds that touch are parted by their heads, and a tail that a branch cuts off rejoins its bird.
    """
    heads, head_of = cv2.connectedComponents(head.astype(np.uint8))
    pieces, piece_of = cv2.connectedComponents(mask.astype(np.uint8))
    owners = np.zeros(mask.shape, int)
    headless = []
    for piece in range(1, pieces):
        here = piece_of == piece
        if (here & head).any():
            owners[here] = _nearest(here, head_of * here)[0]
        else:
            headless.append(piece)
    with_heads = owners.copy()
    for piece in headless:
        here = piece_of == piece
        owners[here] = heads + piece
        if with_heads.any():
            nearest, distances = _nearest(here, with_heads)
            if distances.min() < 3:
                owners[here] = nearest[distances.argmin()]
    return owners, heads - 1


def _nearest(where: Bools, labels: Ints) -> tuple[Ints, Floats]:
    """For each patch of ``where``, the closest label that is not zero, and its distance."""
    distances = np.linalg.norm(np.argwhere(where)[:, None] - np.argwhere(labels), axis=2)
    return labels[labels > 0][distances.argmin(axis=1)], distances.min(axis=1)


def _extent(profile: Floats, inside: Bools) -> tuple[float, float]:
    """The two edges along one axis. The finder learns to give an edge patch its covered share."""
    first, last = np.flatnonzero(inside)[[0, -1]]
    shares = profile / profile.max()
    start = first + 1 - shares[max(first - 1, 0) : first + 1].sum()
    end = last + shares[last : last + 2].sum()
    return max(float(start), 0), min(float(end), len(profile))
