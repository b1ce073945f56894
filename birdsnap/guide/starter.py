from django.conf import settings
from django.db import connection, transaction

from birdsnap.guide.parts import DATABASE_PARTS
from birdsnap.models import GuidePart


@transaction.atomic
def load_starter() -> list[str]:
    """Load the starter's parts that are new to this site, all or none, and give their names."""
    with connection.cursor() as cursor:  # Several servers may start at once.
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('birdsnap.guide'))")
    versions = GuidePart.objects.in_bulk()
    loaded = []
    for part in DATABASE_PARTS:
        version = versions.get(part.name, GuidePart(part.name))
        digest = None if version.imported else part.digest(settings.STARTER_DIR)
        if digest and digest != version.digest:
            part.load(settings.STARTER_DIR)
            version.digest = digest
            version.save()
            loaded.append(part.name)
    return loaded
