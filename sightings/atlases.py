"""The two atlases of a site: the baseline that it starts from, and the blend that it uses."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files import File
from django.db import transaction

from ml_core.ranges import NORTH_AMERICA, DamagedAtlas, RangeAtlas, write_atlas
from ml_core.release import RANGES, DamagedRelease
from sightings.models import Baseline
from species.releases import active_release, replace_ranges

UNREADABLE = (DamagedAtlas, DamagedRelease)


def active_atlas() -> RangeAtlas | None:
    return active_release().ranges


def atlas_of_guide(guide: Path) -> Path:
    return guide / "release" / RANGES


@contextmanager
def baseline_atlas() -> Iterator[RangeAtlas]:
    """Never the active atlas, which already holds this site's sightings."""
    own, starters = Baseline.objects.last(), atlas_of_guide(settings.STARTER_DIR)
    if own is None and starters.exists():
        yield RangeAtlas(starters)
        return
    with TemporaryDirectory(prefix="birdsnap-") as folder:
        path = Path(folder, "baseline.npz")
        if own is None:
            yield write_atlas(path, NORTH_AMERICA, [], [])
            return
        with own.atlas.open("rb") as stored, path.open("wb") as copy:
            shutil.copyfileobj(stored, copy)
        yield RangeAtlas(path)


@transaction.atomic
def set_baseline(atlas: RangeAtlas) -> None:
    former = list(Baseline.objects.all())
    with atlas.path.open("rb") as content:
        Baseline.objects.create(atlas=File(content, name=f"{atlas.digest}.npz"))
    Baseline.objects.filter(pk__in=[baseline.pk for baseline in former]).delete()

    def delete_files() -> None:
        for baseline in former:
            baseline.atlas.delete(save=False)

    transaction.on_commit(delete_files)


def publish(atlas: RangeAtlas) -> None:
    """Make identification and the pages use the atlas, unless they do already."""
    active = active_atlas()
    if active is None or active.digest != atlas.digest:
        replace_ranges(atlas.path)
