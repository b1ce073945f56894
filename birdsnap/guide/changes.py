"""A version of the guide's content, which Postgres itself changes with every write to it.

Nothing has to remember to raise it, and uploads, sessions and jobs leave it alone. The triggers'
function is in the migration that makes ``GuideChange``.
"""

from typing import Any

from django.apps import apps
from django.db import connection

CONTENT_APPS = ("species", "sightings", "fieldmarks")
# Mere browsing writes these. No kept page shows marks, and a map follows from watched tables.
_UNWATCHED = ("fieldmarks.Comparison", "fieldmarks.FieldMark", "sightings.RangeMap")

_LACKING_A_TRIGGER = """
    SELECT name FROM unnest(%s) AS name
    WHERE to_regclass(name) IS NOT NULL AND to_regproc('note_guide_change') IS NOT NULL
    AND NOT EXISTS (
        SELECT FROM pg_trigger WHERE tgrelid = to_regclass(name) AND tgname = 'note_guide_change'
    )
"""


def guide_version() -> object:
    with connection.cursor() as cursor:
        cursor.execute("SELECT id FROM birdsnap_guidechange ORDER BY id")
        return cursor.fetchall()


def watched_tables() -> list[str]:
    return [
        model._meta.db_table
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label in CONTENT_APPS and model._meta.label not in _UNWATCHED
    ]


def watch_content(**_: Any) -> None:
    """Add the triggers that are missing, as on a new table or after an interrupted upgrade."""
    with connection.cursor() as cursor:
        cursor.execute(_LACKING_A_TRIGGER, [watched_tables()])
        for (table,) in cursor.fetchall():
            cursor.execute(
                "CREATE TRIGGER note_guide_change AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE"
                f" ON {connection.ops.quote_name(table)} EXECUTE FUNCTION note_guide_change()"
            )
