from typing import Any

from sightings.models import ExpertRange, Source
from species.models import Species
from species.signals import job_requested


def follow_merge(old: Species, new: Species, **_: Any) -> None:
    """Counts keep the old code, which the rebuild adds to the species that took it over."""
    for source in Source.objects.filter(scope=old):
        source.scope.add(new)
    if not ExpertRange.objects.filter(species=new).exists():
        ExpertRange.objects.filter(species=old).update(species=new)
    job_requested.send(None, kind="ranges", user=None)
