"""Where and when each species occurs (thesis 6.3 to 6.5). What is named here needs numpy only."""

from ml_core.ranges.atlas import DamagedAtlas, RangeAtlas, write_atlas
from ml_core.ranges.grid import NORTH_AMERICA, WEEKS, Grid, week_of
from ml_core.ranges.weighing import Weighing, weigh_by_place

__all__ = [
    "NORTH_AMERICA",
    "WEEKS",
    "DamagedAtlas",
    "Grid",
    "RangeAtlas",
    "Weighing",
    "week_of",
    "weigh_by_place",
    "write_atlas",
]
