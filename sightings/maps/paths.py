from collections.abc import Iterable

import numpy as np

from ml_core.arrays import Floats


def svg_path(lines: Iterable[Floats], closed: bool, decimals: int = 0) -> str:
    """Path data, in relative steps because they are shorter."""
    pieces = []
    for line in lines:
        steps = np.diff(line.round(decimals), axis=0, prepend=0).round(decimals) + 0.0
        numbers = " ".join(f"{number:g}" for number in steps[1:].ravel()).replace(" -", "-")
        pieces.append(f"M{steps[0, 0]:g} {steps[0, 1]:g}l{numbers}{'z' if closed else ''}")
    return "".join(pieces)
