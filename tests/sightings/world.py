"""A small map with a few birds, and files of sightings on it."""

import csv
import datetime
from collections import Counter

import numpy as np

from ml_core.ranges import WEEKS, Grid, write_atlas
from ml_core.ranges.counts import CubeCounts, Entries, pack_patches
from ml_core.ranges.grid import period_of
from ml_core.ranges.surveys import Survey

GRID = Grid(south=38, west=-84, north=46, east=-70)
"""Two blocks wide, with a seam at 76 W."""
HOME = (42.3, -72.3)
JUNE = datetime.date(2021, 6, 11)
NAMES = {
    "norcar": ("Northern Cardinal", "Cardinalis cardinalis"),
    "blujay": ("Blue Jay", "Cyanocitta cristata"),
    "barswa": ("Barn Swallow", "Hirundo rustica"),
    "mallar3": ("Mallard", "Anas platyrhynchos"),
    "paibun": ("Painted Bunting", "Passerina ciris"),
    "brdowl": ("Barred Owl", "Strix varia"),
    "eawvir1": ("Eastern Warbling Vireo", "Vireo gilvus"),
    "wewvir2": ("Western Warbling Vireo", "Vireo swainsoni"),
}
CODES = list(NAMES)


def small_atlas(path):
    """Most are everywhere all year. The swallow summers, the bunting is absent, the vireos part."""
    levels = np.full((len(CODES), *GRID.shape, WEEKS), 14, np.uint8)
    bird = dict(zip(CODES, levels, strict=True))
    bird["barswa"][..., :14] = bird["barswa"][..., 36:] = 0
    bird["paibun"][:] = 0
    bird["brdowl"][:] = 6
    bird["eawvir1"][:, :8] = bird["wewvir2"][:, 8:] = 0
    whole = (slice(0, GRID.shape[0]), slice(0, GRID.shape[1]))
    provenance = {"model": "A test model", "sources": [], "withheld": []}
    return write_atlas(path, GRID, CODES, [(whole, levels)], provenance=provenance)


def cube_at(latitude, longitude, date):
    return int((latitude + 90) * 4), int((longitude + 180) * 4), period_of(date)


def survey_of(sightings, checklists=(), **options):
    """From (code, latitude, longitude, date, count) and, for effort, the same without a code."""
    tally, entries = Counter(), Counter()
    for code, *_, count in sightings:
        tally[code] += count
    codes = sorted(tally)
    for code, *where, count in [*sightings, *((None, *each) for each in checklists)]:
        entries[*cube_at(*where), codes.index(code) if code else len(codes)] += count
    keys = np.array(list(entries))
    patches = pack_patches(Entries(keys[:, :3], keys[:, 3], np.array(list(entries.values()))))
    options = {"scope": set(codes), "checklists": sum(each[-1] for each in checklists)} | options
    return Survey(CubeCounts(codes, patches), tally, **options)


def write_table(path, rows, header=("species", "latitude", "longitude", "date"), **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows([header, *rows])
    return path


def outings(years, place=HOME, birds=("Northern Cardinal", "Blue Jay", "Painted Bunting")):
    """Rows for the same birds on twenty days of each June."""
    return [
        (bird, *place, f"{year}-06-{day:02}")
        for year in years
        for day in range(1, 21)
        for bird in birds
    ]
