"""The sightings part of a guide: its maps and sets. Its atlas is in the guide's release."""

import gzip
import json
from pathlib import Path

from django.conf import settings

from ml_core.progress import silent
from ml_core.ranges import RangeAtlas
from sightings.atlases import active_atlas, atlas_of_guide, set_baseline
from sightings.maps.store import draw_all, save_maps
from sightings.models import Baseline, ExpertRange, RangeMap, Source
from sightings.sets import NAMES, offer_sets
from species.models import Species, SpeciesSet
from species.signals import job_requested

INDEX = "maps.json.gz"
ANIMATIONS = "animations.bin"


def export_part(folder: Path) -> None:
    if atlas := active_atlas():
        draw_all(atlas, silent)
    mapped = RangeMap.objects.filter(species__code__in=atlas.codes if atlas else [])
    maps = list(mapped.select_related("species").order_by("species__code"))
    sets = SpeciesSet.objects.filter(slug__in=NAMES)
    index = {
        "maps": [[m.species.code, m.version, len(m.animation), m.drawing] for m in maps],
        "sets": {each.slug: sorted(each.species.values_list("code", flat=True)) for each in sets},
        "experts": [
            [expert.species.code, expert.credit, bytes(expert.cells).hex()]
            for expert in ExpertRange.objects.select_related("species")
        ],
    }
    (folder / INDEX).write_bytes(gzip.compress(json.dumps(index, sort_keys=True).encode(), mtime=0))
    (folder / ANIMATIONS).write_bytes(b"".join(each.animation for each in maps))


def load_part(folder: Path) -> None:
    """The guide's atlas becomes the baseline, and this site's own sightings go on top again."""
    index = json.loads(gzip.decompress((folder / INDEX).read_bytes()))
    guide = Species.objects.in_bulk(field_name="code")
    with (folder / ANIMATIONS).open("rb") as animations:
        maps = {
            code: {"version": version, "animation": animations.read(size), "drawing": drawing}
            for code, version, size, drawing in index["maps"]
        }
    save_maps([RangeMap(species=guide[code], **maps[code]) for code in maps if code in guide])
    offer_sets(index["sets"])
    experts = [
        ExpertRange(species=guide[code], credit=credit, cells=bytes.fromhex(cells))
        for code, credit, cells in index["experts"]
        if code in guide
    ]
    ExpertRange.objects.bulk_create(experts, ignore_conflicts=True)

    path = atlas_of_guide(folder.parent)
    if not path.exists():
        return
    atlas = RangeAtlas(path)
    if folder.parent == settings.STARTER_DIR:
        # A site that has retrained has a release of its own, with the former starter's ranges.
        active = active_atlas()
        behind = Baseline.objects.exists() or active is None or active.digest != atlas.digest
    else:
        set_baseline(atlas)
        behind = False
    if behind or Source.objects.exists():
        job_requested.send(None, kind="ranges", user=None)
