"""Brushwork: what turns a blend of photos into something like a painting."""

import cv2
import numpy as np

from ml_core.arrays import Floats, Pixels
from ml_core.plates.filters import blur, depth, pixel_grid, ramp, rgb_picture
from ml_core.plates.painting import SIDE
from ml_core.plates.plumages import at_parts
from ml_core.plates.warps import warp

MARGIN = 3


def daylight(lab: Floats, alpha: Floats) -> Floats:
    """Cameras turn white birds gray and black ones solid, and a mean of photos is dull."""
    light = lab[..., 0].clip(0, 100)
    brightest = np.quantile(light[alpha > 0.5], 0.97)
    gain = float(np.clip(95 / max(brightest, 1), 1, 1.11))
    lifted = 100 * (light * gain / 100) ** 0.95
    lifted -= 0.55 * (lifted - 90).clip(0)
    # Whites take on the colour of the sky or the grass.
    chroma = np.hypot(lab[..., 1], lab[..., 2])
    cast = 0.5 * ramp(light, 55, 75) * ramp(chroma, 14, 6)
    return np.dstack([lifted, lab[..., 1:] * (1.14 - cast)[..., None]]).astype(np.float32)


def brushed(lab: Floats, length: float) -> Floats:
    """Smooth along the lie of the feathers and sharpen across it."""
    dx, dy = (cv2.Sobel(lab[..., 0], -1, x, 1 - x) for x in (1, 0))
    across, skew = blur(dx * dx - dy * dy, 3), blur(2 * dx * dy, 3)
    ordered = np.hypot(across, skew) / (blur(dx * dx + dy * dy, 3) + 1)
    angle = np.arctan2(skew, across) / 2
    stroke = np.dstack([-np.sin(angle), np.cos(angle)]) * (length * ordered)[..., None]
    grid = pixel_grid(*lab.shape[:2])
    smooth = (lab + sum(warp(lab, grid + at * stroke) for at in (-1, -0.5, 0.5, 1))) / 5
    smooth[..., 0] += (0.7 * (smooth[..., 0] - blur(smooth[..., 0], 1.4))).clip(-7, 5)
    return smooth


def inked(lab: Floats, alpha: Floats, strength: float) -> Floats:
    """A fine line round the edge, without which a white bird would melt into the page."""
    edge = ramp(blur(alpha, 1), 0.97, 0.6) + 0.25 * ramp(depth(alpha > 0.5), 7, 0)
    darker = lab.copy()
    darker[..., 0] -= strength * edge * (lab[..., 0] - 20).clip(0)
    return darker


def over(top: tuple[Floats, Floats], bottom: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
    """One picture, as colour and opacity, laid over another."""
    (lab, alpha), (lower_lab, lower_alpha) = top, bottom
    showing = lower_alpha * (1 - alpha)
    total = alpha + showing
    return lab + (lower_lab - lab) * (showing / (total + 1e-6))[..., None], total


def part_colours(lab: Floats, alpha: Floats, parts: Floats) -> Floats:
    return at_parts(lab, alpha**4, parts, 4)


def framed(lab: Floats, alpha: Floats, parts: Floats) -> tuple[Pixels, Floats]:
    """The picture cut close round the bird and brought to the plates' size, and its parts."""
    x, y, width, height = cv2.boundingRect((alpha > 0.02).astype(np.uint8))
    scale = (SIDE - 2 * MARGIN) / max(width, height)
    size = round(width * scale), round(height * scale)
    pixels = np.dstack([rgb_picture(lab), (alpha.clip(0, 1) * 255).round().astype(np.uint8)])
    method = cv2.INTER_AREA if scale < 0.8 else cv2.INTER_CUBIC
    pixels = cv2.resize(pixels[y : y + height, x : x + width], size, interpolation=method)
    margins = (MARGIN, MARGIN), (MARGIN, MARGIN), (0, 0)
    return np.pad(pixels, margins), ((parts - (x, y)) * scale).clip(0, size) + MARGIN
