from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ml_core.arrays import Floats
from ml_core.geometry import PART_INDEX, PARTS, Point


def merge_parts(visible: Iterable[tuple[str, Point]]) -> Floats:
    """A collection's visible parts as our twelve; a left and a right become their midpoint."""
    points: dict[str, list[Point]] = defaultdict(list)
    for name, point in visible:
        part = name.replace("_", " ").split()[-1]
        points["beak" if part == "bill" else part].append(point)
    parts = np.full((len(PARTS), 2), np.nan)
    for part in points.keys() & PART_INDEX.keys():
        xs, ys = zip(*points[part], strict=True)
        parts[PART_INDEX[part]] = sum(xs) / len(xs), sum(ys) / len(ys)
    return parts
