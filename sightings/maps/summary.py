"""A map in words: a table by state, and a sentence."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from django.utils.text import get_text_list

from ml_core.arrays import Bools, Floats, Ints
from ml_core.ranges import Grid
from ml_core.ranges.seasons import Occurrence, median_filter, presence, spells
from sightings.maps.regions import regions
from sightings.weeks import dates_of, time_of

MOST_NAMED = 3
CANADA = {"western Canada", "eastern Canada", "northern Canada"}
VERBS = {
    Occurrence.RESIDENT: "lives all year",
    Occurrence.BREEDING: "summers",
    Occurrence.WINTER: "winters",
}


class RegionRow(NamedTuple):
    name: str
    kinds: list[str]
    dates: str
    peak: str
    latitude: float
    longitude: float
    """A typical place for the species in the region."""


def region_rows(grid: Grid, kinds: Ints, frequency: Floats | None) -> list[RegionRow]:
    table = []
    for region in sorted(regions(grid).values(), key=lambda region: region.name):
        here = kinds[region.rows, region.columns]
        counts = np.bincount(here, minlength=len(Occurrence))
        held = counts[1:].sum()
        if held < min(0.2 * len(here), 3):
            continue
        rows, columns = region.rows[here > 0], region.columns[here > 0]
        middle = np.hypot(rows - rows.mean(), columns - columns.mean()).argmin()
        dates = peak = ""
        if frequency is not None:
            weekly = frequency[rows, columns].mean(axis=0)
            dates = dates_of(spells(presence(weekly)))
            peak = time_of(int(median_filter(weekly).argmax())) if dates else ""
        commonest_first = (np.argsort(-counts[1:], kind="stable") + 1).tolist()
        table.append(
            RegionRow(
                region.name,
                [Occurrence(n).name.lower() for n in commonest_first if counts[n] >= 0.2 * held],
                dates,
                peak,
                float(grid.latitudes[rows[middle]]),
                float(grid.longitudes[columns[middle]]),
            )
        )
    return table


def describe_range(grid: Grid, kinds: Ints) -> str:
    sizes = {kind: _sizes(grid, kinds == kind) for kind in list(Occurrence)[1:]}
    whole = sum(by_region.total() for by_region in sizes.values())
    if not whole:
        return ""
    clauses = [
        f"{verb} {_where(grid, sizes[kind])}"
        for kind, verb in VERBS.items()
        if sizes[kind].total() >= (0.15 if kind == Occurrence.RESIDENT else 0.05) * whole
    ]
    passage = sizes[Occurrence.MIGRATION]
    if len(clauses) < 2 and passage.total() >= 0.25 * whole:
        clauses.append(f"is seen on migration {_where(grid, passage)}")
    sentence = "; ".join(clauses)
    return f"{sentence[:1].upper()}{sentence[1:]}."


def _sizes(grid: Grid, cells: Bools) -> Counter[str]:
    """How much of each region the cells cover, in hundredths of a cell at the equator."""
    size = 100 * np.cos(np.radians(grid.latitudes))
    return Counter(
        {
            code: int(size[region.rows] @ cells[region.rows, region.columns])
            for code, region in regions(grid).items()
        }
    )


def _where(grid: Grid, by_region: Counter[str]) -> str:
    by_name, by_area = Counter[str](), Counter[str]()
    for code, size in by_region.items():
        by_name[regions(grid)[code].name] = size
        by_area[regions(grid)[code].area] += size
    names = _holding_most(by_name)
    if len(names) > MOST_NAMED:
        names = _holding_most(by_area)
    if len(names) > 2 * MOST_NAMED:
        return "across much of North America"
    if {"western Canada", "eastern Canada"} <= set(names):
        names = list(dict.fromkeys("Canada" if name in CANADA else name for name in names))
    if len(names) > MOST_NAMED + 1:
        return f"mainly in {get_text_list([*names[: MOST_NAMED + 1]], 'and')}"
    return f"in {get_text_list([*names], 'and')}"


def _holding_most(sizes: Counter[str]) -> list[str]:
    """The fewest names that hold most of the whole, largest first."""
    names, counts = zip(*sizes.most_common(), strict=True)
    return list(names[: np.searchsorted(np.cumsum(counts), 0.85 * sizes.total()) + 1])
