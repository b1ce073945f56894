"""Brings the database up to date with the installed code and its starter guide."""

import sys

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from birdsnap.guide.changes import watch_content
from birdsnap.guide.starter import load_starter
from species.locks import lock


def prepare_database() -> None:
    """Migrate and load the starter guide. Processes on several machines may try at once."""
    with lock("prepare the database"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            print("Preparing the database.", file=sys.stderr)
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        watch_content()
        load_starter()
    connection.close()  # `up` has no more use for it.
