"""Making the site's ranges again from its baseline and its sources, and publishing them."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ml_core.progress import Progress, silent
from ml_core.ranges import NORTH_AMERICA, RangeAtlas, write_atlas
from ml_core.ranges.blend import RangeBlend
from sightings.atlases import baseline_atlas, publish
from sightings.maps.store import draw_all
from sightings.models import ExpertRange, Source
from sightings.sets import derive_sets, offer_sets
from sightings.sources import LoadedSource
from species.locks import lock
from species.models import RetiredCode, Species


def rebuild_ranges(progress: Progress = silent) -> dict[str, int]:
    with one_at_a_time(), baseline_atlas() as baseline:
        sources = [LoadedSource.load(source) for source in Source.objects.all()]
        with blended(baseline, sources, progress) as atlas:
            publish(atlas)
            return redraw(atlas, progress)


def one_at_a_time() -> AbstractContextManager[None]:
    """Otherwise the slower of two rebuilds would publish ranges without the other's sources."""
    return lock("birdsnap.ranges")


@contextmanager
def blended(
    baseline: RangeAtlas, sources: Sequence[LoadedSource], progress: Progress
) -> Iterator[RangeAtlas]:
    """A temporary atlas. Sources that the baseline was itself made from are left out."""
    inherited = baseline.provenance.get("sources", [])
    digests = {source["fingerprint"]["digest"] for source in inherited}
    sources = [each for each in sources if each.public_fingerprint["digest"] not in digests]
    sources.sort(key=lambda each: each.source.fingerprint["digest"])
    retired = RetiredCode.objects.exclude(merged_into=None)
    experts = (
        ExpertRange.objects.select_related("species") if baseline.grid == NORTH_AMERICA else []
    )
    blend = RangeBlend().fit(
        baseline,
        [each.survey for each in sources],
        sensitive=list(Species.objects.filter(sensitive=True).values_list("code", flat=True)),
        merged=dict(retired.values_list("code", "merged_into__code")),
        drawn={expert.species.code: expert.kinds for expert in experts},
    )
    provenance = baseline.provenance | {
        "sources": inherited + [each.provenance for each in sources],
        "withheld": sorted({*baseline.provenance.get("withheld", []), *blend.withheld_}),
    }
    with TemporaryDirectory(prefix="birdsnap-") as folder:
        yield write_atlas(
            Path(folder, "ranges.npz"),
            baseline.grid,
            blend.codes_,
            blend.blocks(progress),
            partial=blend.partial_,
            provenance=provenance,
        )


def redraw(atlas: RangeAtlas, progress: Progress) -> dict[str, int]:
    """Make the maps and sets follow a published atlas."""
    draw_all(atlas, progress)
    offer_sets(derive_sets(atlas))
    sources = atlas.provenance["sources"]
    return {
        "species_mapped": Species.objects.filter(code__in=atlas.codes).count(),
        "sources": len(sources),
        "sightings": sum(sum(source["tally"].values()) for source in sources),
    }
