"""From one species' frequencies, (rows, columns, weeks), to what its two maps show."""

import cv2
import numpy as np

from ml_core.arrays import Bools, Floats, Ints
from ml_core.ranges.grid import CELLS_PER_DEGREE, Grid
from ml_core.ranges.projection import SHEET, WHOLE_SHEET, Frame, project
from ml_core.ranges.seasons import MIDSUMMER, MIDWINTER, Occurrence, median_filter

SMALLEST_FRAME = 400
FRAME_MARGIN = 30
OUTLINE_PIXELS = 400
EDGE_OF_RANGE = 0.05
"""A range ends where the species falls below this much of its frequency at the heart of it."""
ALWAYS_IN_RANGE = 0.002
REMNANT = 0.07
"""Birds that stay for a season count only if they are this much of the year's peak there."""
PASSAGE = 0.25
"""On a migration route, summer and winter have less than this much of the peak."""
WATCHED = 2000
"""With fewer reports in a week than this, a place is hardly watched."""
SEDENTARY = 0.93
"""A species is sedentary if this much of it stays all year, in places watched in winter."""


def heart(values: Floats) -> float:
    """The value at the heart of a range: a high quantile, which a long thin fringe cannot move."""
    ordered = np.sort(values[values > 0])
    if not len(ordered):
        return 0.0
    mass = np.sqrt(ordered).cumsum()
    return float(ordered[np.searchsorted(mass, 0.75 * mass[-1])])


def occurrence(frequency: Floats, totals: Floats) -> Ints:
    """An :class:`Occurrence` for each cell. ``totals`` are the reports of all species."""
    seen = frequency.max(axis=-1) > 0
    smooth = median_filter(frequency[seen])
    peak = smooth.max(axis=-1)
    watched = totals[seen] >= WATCHED
    edge = np.clip(EDGE_OF_RANGE * heart(peak), 1e-9, ALWAYS_IN_RANGE)

    def stays(weeks: slice) -> Bools:
        # Where few people look, one good week has to stand for the season.
        every_week, any_week = smooth[:, weeks].min(axis=-1), smooth[:, weeks].max(axis=-1)
        season = np.where(watched[:, weeks].all(axis=-1), every_week, any_week)
        # A bird may be much harder to find in one season, so each has an edge of its own.
        own_edge = np.clip(EDGE_OF_RANGE * heart(season), edge / 3, edge)
        return np.asarray(season >= np.maximum(own_edge, REMNANT * peak))

    summers, winters = stays(MIDSUMMER), stays(MIDWINTER)
    between_seasons = np.maximum(smooth[:, MIDSUMMER].mean(-1), smooth[:, MIDWINTER].mean(-1))
    passes = watched.any(axis=-1) & (peak >= edge / 2) & (between_seasons < PASSAGE * peak)
    # A sedentary bird is there all year, even where nobody looks for it in winter.
    mass = peak * watched[:, MIDWINTER].all(axis=-1)
    if mass[summers & winters].sum() > SEDENTARY * mass[summers | winters | passes].sum():
        summers = winters = summers | winters | (peak >= edge)
        passes[:] = False
    kinds = np.zeros(seen.shape, np.uint8)
    kinds[seen] = np.select(
        [summers & winters, summers, winters, passes],
        [Occurrence.RESIDENT, Occurrence.BREEDING, Occurrence.WINTER, Occurrence.MIGRATION],
    )
    return kinds


def frame_around(grid: Grid, cells: Bools) -> Frame:
    """The square of the sheet that holds the cells, but for a few strays."""
    rows, columns = np.nonzero(cells)
    points = np.column_stack(project(grid.latitudes[rows], grid.longitudes[columns]))
    points = points[((points >= 0) & (points < SHEET)).all(axis=1)]
    if not len(points):
        return WHOLE_SHEET
    low, high = np.quantile(points, [0.002, 0.998], axis=0)
    size = int(np.clip((high - low).max() + 2 * FRAME_MARGIN, SMALLEST_FRAME, SHEET))
    x, y = np.clip((low + high - size) / 2, 0, SHEET - size)
    return Frame(int(x), int(y), size)


def resample(grid: Grid, layers: Floats, frame: Frame, pixels: int) -> Floats:
    """Project (rows, columns, layers) onto the frame."""
    latitudes, longitudes = frame.places(pixels)
    rows = ((latitudes - grid.south) * CELLS_PER_DEGREE - 0.5).astype(np.float32)
    columns = ((longitudes - grid.west) * CELLS_PER_DEGREE - 0.5).astype(np.float32)
    planes = np.ascontiguousarray(layers.transpose(2, 0, 1), np.float32)
    return np.stack([cv2.remap(plane, columns, rows, cv2.INTER_LINEAR) for plane in planes])


def outlines(grid: Grid, kinds: Ints, frame: Frame) -> dict[Occurrence, list[Floats]]:
    """Smoothed rings on the sheet for each kind of range. Fill them even-odd."""
    layers = np.eye(len(Occurrence), dtype=np.float32)[kinds]
    smooth = np.asarray(cv2.GaussianBlur(layers.reshape(*kinds.shape, -1), (0, 0), 0.8), np.float32)
    projected = resample(grid, smooth, frame, OUTLINE_PIXELS)
    inside = projected[1:].sum(axis=0) > 0.45
    drawn = np.where(inside, projected[1:].argmax(axis=0) + 1, Occurrence.NONE)
    scale = frame.size / OUTLINE_PIXELS
    return {
        kind: [(ring + 0.5) * scale + (frame.x, frame.y) for ring in _rings(drawn == kind)]
        for kind in list(Occurrence)[1:]
    }


def rasterise(grid: Grid, polygons: list[list[Floats]]) -> Bools:
    """The cells that polygons mostly cover, or that small ones touch.

    A polygon is its rings of (longitude, latitude).
    """
    fine = 8
    rows, columns = grid.shape
    covered = np.zeros((rows * fine, columns * fine), np.uint8)
    for polygon in polygons:
        rings = [(ring - (grid.west, grid.south)) * CELLS_PER_DEGREE * fine for ring in polygon]
        cv2.fillPoly(covered, [np.floor(ring).astype(np.int32) for ring in rings], (1,))
    share = covered.reshape(rows, fine, columns, fine).mean(axis=(1, 3))
    return np.asarray((share > 0) & (share >= min(0.4, share.max())))


def simplify(line: Floats, tolerance: float, closed: bool) -> Floats:
    return np.asarray(cv2.approxPolyDP(line.astype(np.float32), tolerance, closed)[:, 0], float)


def _rings(mask: Bools) -> list[Floats]:
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    rings = (simplify(contour[:, 0].astype(float), 0.9, closed=True) for contour in contours)
    return [ring for ring in rings if len(ring) > 2]
