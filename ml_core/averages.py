import numpy as np

from ml_core.arrays import Bools, Floats


def known_mean(values: Floats, among: Bools | bool = True, axis: int = -1) -> Floats:
    """Of the chosen values that are not NaN. Where there is none it is NaN, with no warning."""
    counted = among & ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        means: Floats = np.where(counted, values, 0).sum(axis) / counted.sum(axis)
    return means
