"""Everything that a species' maps show, from its levels and any expert's range."""

from typing import TypedDict

import numpy as np

from ml_core.arrays import Floats
from ml_core.ranges import NORTH_AMERICA, WEEKS, RangeAtlas
from ml_core.ranges.levels import Levels, by_whole_degrees, reports, whole_degree_means
from ml_core.ranges.mapping import frame_around, occurrence, outlines, resample
from ml_core.ranges.projection import Frame
from ml_core.ranges.seasons import Occurrence, frequencies
from sightings.maps import animation
from sightings.maps.paths import svg_path
from sightings.maps.summary import RegionRow, describe_range, region_rows
from sightings.models import ExpertRange
from species.models import Species


class Drawing(TypedDict):
    frame: Frame
    outlines: dict[str, str]
    """SVG path data by kind of range."""
    top_frequency: float
    """What the animation's strongest shade stands for; 0 if there is no animation."""
    regions: list[RegionRow]
    words: str
    model: str
    observed: list[tuple[str, int]]
    """Each source's credit, and its sightings of this species."""
    expert: str
    withheld: bool
    """Whether the model had few records to learn from, because they are kept hidden."""


def draw(
    species: Species, atlas: RangeAtlas | None, levels: Levels | None, expert: ExpertRange | None
) -> tuple[Drawing, bytes]:
    grid = atlas.grid if atlas else NORTH_AMERICA
    if atlas is None or levels is None:
        totals: Floats = np.zeros((*grid.shape, WEEKS))
        frequency = totals
    else:
        totals = whole_degree_means(atlas.totals) if species.sensitive else atlas.totals
        shown = by_whole_degrees(levels) if species.sensitive else levels
        frequency = frequencies(reports(shown), totals)
    computed = occurrence(frequency, totals)

    kinds, kinds_grid = computed, grid
    if expert:
        kinds, kinds_grid = expert.kinds, NORTH_AMERICA
        if species.sensitive:
            rows, columns = kinds_grid.shape
            degrees = kinds.reshape(rows // 2, 2, columns // 2, 2).max(axis=(1, 3))
            kinds = degrees.repeat(2, axis=0).repeat(2, axis=1)
    frame = frame_around(kinds_grid, kinds != Occurrence.NONE)

    top, packed = 0.0, b""
    if computed.any():
        top = float(np.quantile(frequency[computed > 0].max(axis=-1), 0.95))
        shades = animation.shades_of(resample(grid, frequency / top, frame, animation.PIXELS))
        # The ranges of a guide to another continent lie off the sheet.
        top, packed = (top, animation.pack(shades)) if shades.any() else (0.0, b"")

    provenance = atlas.provenance if atlas else {}
    observed: dict[str, int] = {}
    for source in provenance.get("sources", []):
        if count := source["tally"].get(species.code):
            observed[source["credit"]] = observed.get(source["credit"], 0) + count
    withheld = species.code in provenance.get("withheld", [])
    modelled = withheld or (atlas is not None and species.code not in atlas.partial)
    rings = outlines(kinds_grid, kinds, frame)
    drawing = Drawing(
        frame=frame,
        outlines={kind.name.lower(): svg_path(rings[kind], True) for kind in rings if rings[kind]},
        top_frequency=float(f"{top:.2g}"),
        regions=region_rows(kinds_grid, kinds, frequency if grid == kinds_grid else None),
        words="" if withheld and not expert else describe_range(kinds_grid, kinds),
        model=provenance.get("model", "") if modelled else "",
        observed=list(observed.items()),
        withheld=withheld,
        expert=expert.credit if expert else "",
    )
    return drawing, packed
