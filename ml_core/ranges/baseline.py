"""A table of modelled ranges, as the first atlas of a guide."""

from pathlib import Path

import numpy as np

from ml_core.ranges.atlas import RangeAtlas, write_atlas
from ml_core.ranges.grid import WEEKS, Grid


def atlas_from_table(table: Path, path: Path, credit: str) -> RangeAtlas:
    """Pack an ``.npz`` of ``level[species, latitude, longitude, week]``.

    It also holds ``species_code``, and the ``latitude`` and ``longitude`` of the cells' centres.
    """
    with np.load(table) as arrays:
        if missing := {"level", "species_code", "latitude", "longitude"} - set(arrays):
            raise ValueError(f"{table} lacks the arrays {', '.join(sorted(missing))}.")
        latitudes, longitudes = arrays["latitude"], arrays["longitude"]
        codes, levels = arrays["species_code"].tolist(), arrays["level"]
    south, west = int(np.floor(latitudes[0])), int(np.floor(longitudes[0]))
    grid = Grid(south, west, int(np.ceil(latitudes[-1])), int(np.ceil(longitudes[-1])))
    if levels.dtype != np.uint8 or levels.shape != (len(codes), *grid.shape, WEEKS):
        raise ValueError(
            f"{table} must hold uint8 levels for half-degree cells that fill whole degrees, "
            f"south to north and west to east, and for {WEEKS} weeks."
        )
    blocks = (((rows, columns), levels[:, rows, columns]) for rows, columns in grid.blocks())
    return write_atlas(path, grid, codes, blocks, provenance={"model": credit, "sources": []})
