"""Brings the database up to date with the installed code and its starter guide."""

import sys

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from birdsnap.guide import load_starter

_ADVISORY_LOCK = int.from_bytes(b"birdsnap")


def prepare_database() -> None:
    """Migrate and load the starter guide. Processes on several machines may try at once."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
    try:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            print("Preparing the database.", file=sys.stderr)
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        load_starter()
    finally:
        connection.close()  # Releases the lock.
