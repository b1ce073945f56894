from django.conf import settings
from django.db import transaction

from birdsnap.guide.parts import DATABASE_PARTS, RELEASE, Part
from birdsnap.models import GuidePart


@transaction.atomic(savepoint=False)
def load_starter() -> list[str]:
    """Load the starter's parts that are new to this site, all or none, and give their names."""
    loaded = []
    for part, version in _touched_parts():
        digest = part.digest(settings.STARTER_DIR)
        if digest != version.digest:
            part.load(settings.STARTER_DIR)
            loaded.append(part.name)
        version.digest, version.stamp = digest, part.stamp(settings.STARTER_DIR)
        version.save()
    return loaded


def _touched_parts() -> list[tuple[Part, GuidePart]]:
    versions = GuidePart.objects.in_bulk()
    parts = [
        (part, versions.get(part.name, GuidePart(part.name))) for part in (RELEASE, *DATABASE_PARTS)
    ]
    return [
        (part, version)
        for part, version in parts
        if not version.imported and part.stamp(settings.STARTER_DIR) not in ("", version.stamp)
    ]
