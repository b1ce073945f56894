"""States, provinces and countries, and the broad areas that field guides speak of."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ml_core.arrays import Ints
from ml_core.ranges import NORTH_AMERICA, Grid
from ml_core.ranges.grid import CELLS_PER_DEGREE

TABLE = Path(__file__).parents[1] / "tables" / "regions.json"

AREAS = {
    "Alaska": "AK",
    "northern Canada": "YT NT NU",
    "western Canada": "BC AB SK MB",
    "eastern Canada": "ON QC NB NS PE NL",
    "the Pacific states": "WA OR CA",
    "the Mountain West": "ID MT WY NV UT CO",
    "the Southwest": "AZ NM",
    "the Great Plains": "ND SD NE KS OK",
    "Texas": "TX",
    "the Midwest": "MN IA MO WI IL MI IN OH",
    "the Northeast": "ME NH VT MA RI CT NY NJ PA DE MD WV",
    "the Southeast": "VA KY TN NC SC GA FL AL MS LA AR",
    "Mexico": "MEX",
    "Central America": "GTM BLZ HND SLV NIC CRI",
    "the Caribbean": "BHS CUB JAM HTI DOM PRI",
    "Hawaii": "HI",
}


class Region(NamedTuple):
    name: str
    area: str
    rows: Ints
    columns: Ints


@cache
def regions(grid: Grid) -> dict[str, Region]:
    """By postal or ISO code, with their cells in the grid. Those outside it are left out."""
    area_of = {code: area for area, codes in AREAS.items() for code in codes.split()}
    found = {}
    for code, (name, runs) in json.loads(TABLE.read_bytes()).items():
        cells = np.concatenate([np.arange(first, first + length) for first, length in runs])
        rows, columns = np.divmod(cells, NORTH_AMERICA.shape[1])
        rows += (NORTH_AMERICA.south - grid.south) * CELLS_PER_DEGREE
        columns += (NORTH_AMERICA.west - grid.west) * CELLS_PER_DEGREE
        inside = (rows >= 0) & (rows < grid.shape[0]) & (columns >= 0) & (columns < grid.shape[1])
        if inside.any():
            found[code] = Region(name, area_of[code], rows[inside], columns[inside])
    return found
