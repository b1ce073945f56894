"""A version of the guide's content, which Postgres itself changes with every write to it.

Nothing has to remember to raise it, and uploads, sessions and jobs leave it alone. The triggers'
function is in the migration that makes ``GuideChange``.
"""

from typing import Any

from django.apps import apps as installed_apps
from django.apps.registry import Apps
from django.db import connection

CONTENT_APPS = ("species", "sightings", "fieldmarks")


def guide_version() -> object:
    with connection.cursor() as cursor:
        cursor.execute("SELECT id FROM birdsnap_guidechange ORDER BY id")
        return cursor.fetchall()


def watch_content(apps: Apps = installed_apps, **_: Any) -> None:
    """Run after migrating, so that a new table is watched too."""
    models = [model._meta for model in apps.get_models(include_auto_created=True)]
    if not any(model.label == "birdsnap.GuideChange" for model in models):
        return
    with connection.cursor() as cursor:
        for table in {model.db_table for model in models if model.app_label in CONTENT_APPS}:
            cursor.execute(
                "CREATE OR REPLACE TRIGGER note_guide_change AFTER INSERT OR UPDATE OR DELETE"
                f" ON {connection.ops.quote_name(table)} EXECUTE FUNCTION note_guide_change()"
            )
