import hashlib
from typing import cast

from ml_core.progress import Progress
from ml_core.ranges import RangeAtlas
from ml_core.ranges.levels import Levels
from sightings.atlases import UNREADABLE, active_atlas
from sightings.models import ExpertRange, RangeMap
from species.models import Species


def current_map(species: Species) -> RangeMap | None:
    """The species' maps, without their animation loaded. None if nothing is known of its range."""
    atlas = active_atlas()
    if atlas and species.code not in atlas.index:
        atlas = None
    expert = ExpertRange.objects.filter(species=species).first()
    if atlas is None and expert is None:
        return None
    version = version_of(species, atlas, expert)
    if stored := RangeMap.objects.defer("animation").filter(pk=species, version=version).first():
        return stored
    return _draw(species, atlas, atlas.species(species.code) if atlas else None, expert)


def maps_of(species: Species) -> RangeMap | None:
    """For a page, which asks several times, and goes on without maps if the ranges are damaged."""
    kept = vars(species)
    if "_range_maps" not in kept:
        try:
            kept["_range_maps"] = current_map(species)
        except UNREADABLE:
            kept["_range_maps"] = None
    return cast("RangeMap | None", kept["_range_maps"])


def range_words(species: Species) -> str:
    """Such as “Summers in Alaska and western Canada; winters in Mexico.”, or nothing."""
    maps = maps_of(species)
    return str(maps.drawing["words"]) if maps else ""


def draw_all(atlas: RangeAtlas, progress: Progress) -> None:
    """Bring up to date the maps of every species in the atlas."""
    guide = Species.objects.in_bulk(field_name="code")
    experts = {expert.species_id: expert for expert in ExpertRange.objects.all()}
    versions = dict(RangeMap.objects.values_list("species", "version"))
    for done, (code, levels) in enumerate(atlas.every_species(), 1):
        if species := guide.get(code):
            expert = experts.get(species.pk)
            if versions.get(species.pk) != version_of(species, atlas, expert):
                _draw(species, atlas, levels, expert)
        progress("Drawing maps", done, len(atlas.codes))


def save_maps(maps: list[RangeMap]) -> None:
    RangeMap.objects.bulk_create(
        maps,
        update_conflicts=True,
        unique_fields=["species"],
        update_fields=["version", "animation", "drawing"],
    )


def version_of(species: Species, atlas: RangeAtlas | None, expert: ExpertRange | None) -> str:
    inputs = (
        species.code,
        species.sensitive,
        atlas and atlas.digest,
        expert and (expert.credit, bytes(expert.cells)),
    )
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]


def _draw(
    species: Species, atlas: RangeAtlas | None, levels: Levels | None, expert: ExpertRange | None
) -> RangeMap:
    from sightings.maps.drawing import draw  # OpenCV is too heavy to load with every page.

    drawing, animation = draw(species, atlas, levels, expert)
    version = version_of(species, atlas, expert)
    maps = RangeMap(species=species, version=version, animation=animation, drawing=drawing)
    save_maps([maps])
    return maps
