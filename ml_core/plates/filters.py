"""Small picture operations that the steps of painting share."""

from typing import cast

import cv2
import numpy as np

from ml_core.arrays import Bools, Floats, Ints, Pixels


def blur(picture: Floats, sigma: float) -> Floats:
    picture = picture.astype(np.float32, copy=False)
    if sigma < 6:
        return cast(Floats, cv2.GaussianBlur(picture, (0, 0), sigma, None, 0, cv2.BORDER_REPLICATE))
    height, width = picture.shape[:2]
    return resize(blur(resize(picture, width // 3, height // 3), sigma / 3), width, height)


def spread(picture: Floats, known: Floats) -> Floats:
    """Carry the known pixels' colours over the rest of the picture."""
    height, width = known.shape
    if min(height, width) < 4:
        mean = (picture * known[..., None]).sum((0, 1)) / (known.sum() + 1e-9)
        return np.broadcast_to(mean, picture.shape).astype(np.float32)
    coarse_known = cast(Floats, cv2.pyrDown(known))
    coarse = cv2.pyrDown(picture * known[..., None]) / (coarse_known[..., None] + 1e-9)
    filled = resize(spread(coarse, np.minimum(coarse_known * 4, 1)), width, height)
    return filled + (picture - filled) * known[..., None]


def resize(picture: Floats, width: int, height: int) -> Floats:
    method = cv2.INTER_AREA if width < picture.shape[1] else cv2.INTER_LINEAR
    return cast(Floats, cv2.resize(picture, (width, height), interpolation=method))


def ramp(values: Floats, low: float, high: float) -> Floats:
    """0 at ``low``, 1 at ``high``, and level beyond them."""
    return np.clip((values - float(low)) / float(high - low), 0, 1)


def squared_length(vectors: Floats) -> Floats:
    return dot(vectors, vectors)


def dot(first: Floats, second: Floats) -> Floats:
    return cast(Floats, np.einsum("...c,...c->...", first, second))


def depth(mask: Bools) -> Floats:
    """Each pixel's distance from the nearest one outside the mask or the picture."""
    padded = np.pad(mask, 1).astype(np.uint8)
    return cast(Floats, cv2.distanceTransform(padded, cv2.DIST_L2, 5)[1:-1, 1:-1])


def distance_to(mask: Bools) -> Floats:
    return cast(Floats, cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 5))


def signed_depth(mask: Bools) -> Floats:
    """Distance from the outline: positive inside, negative outside."""
    return np.where(mask, depth(mask) - 0.5, 0.5 - distance_to(mask))


def opened(mask: Bools, radius: float) -> Bools:
    """The mask without whatever is too thin to hold a disc of this radius."""
    return mask & (distance_to(depth(mask) > radius) <= radius + 1)


def pixel_grid(height: int, width: int) -> Floats:
    """The x and y of every pixel: (height, width, 2)."""
    return np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)


def glow(shape: tuple[int, ...], centre: Floats, sigma: float) -> Floats:
    """1 at a point, fading as a Gaussian. A hidden point gives none."""
    across, down = (
        np.exp(-0.5 * ((np.arange(size) - middle) / sigma) ** 2)
        for size, middle in zip((shape[1], shape[0]), centre, strict=True)
    )
    return np.asarray(np.nan_to_num(np.outer(down, across)), np.float32)


def lab_picture(pixels: Pixels) -> Floats:
    return cast(Floats, cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2Lab))


def rgb_picture(lab: Floats) -> Pixels:
    rgb = cv2.cvtColor(lab.astype(np.float32), cv2.COLOR_Lab2RGB)
    return np.asarray(np.clip(rgb * 255 + 0.5, 0, 255), np.uint8)


def quantise(lab: Floats, colours: int) -> tuple[Floats, Ints]:
    """A palette for some colours (n, 3), and each one's entry in it."""
    sample = lab[np.random.default_rng(0).integers(len(lab), size=1500)]
    cv2.setRNGSeed(0)
    stop = (cv2.TERM_CRITERIA_MAX_ITER, 6, 0)
    labels = np.zeros((len(sample), 1), np.int32)
    palette = cast(Floats, cv2.kmeans(sample, colours, labels, stop, 1, cv2.KMEANS_PP_CENTERS)[2])
    return palette, (lab @ (-2 * palette.T) + squared_length(palette)).argmin(1)
