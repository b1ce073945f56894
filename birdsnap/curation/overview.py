from typing import Any

from birdsnap.models import Job
from ml_core.release import DamagedRelease
from species.coverage import coverage
from species.models import ReferencePhoto, Species


def overview() -> dict[str, Any]:
    """What the admin's home page says of the guide. It must open even if the release is damaged."""
    photos = ReferencePhoto.objects
    facts: dict[str, Any] = {
        "species": Species.objects.count(),
        "held": photos.filter(status=ReferencePhoto.Status.HELD).count(),
        "unlearned": photos.for_training().filter(descriptor=None).count(),
        "jobs": Job.objects.filter(state__in=Job.UNFINISHED),
    }
    try:
        return facts | {"thin": sum(row.is_thin for row in coverage())}
    except DamagedRelease as error:
        return facts | {"trouble": str(error)}
