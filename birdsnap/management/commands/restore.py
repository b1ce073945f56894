import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection

from birdsnap.backup import restore
from birdsnap.backup.files import stored_names
from ml_core.progress import progress_bars


class Command(BaseCommand):
    help = "Put a backup in the place of this site's database, files and secret key."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="A file made by `birdsnap backup`.")
        parser.add_argument(
            "--replace", action="store_true", help="Discard what the site holds now."
        )

    def handle(self, *args: Any, path: Path, replace: bool, **options: Any) -> None:
        if not path.is_file():
            raise CommandError(f"There is no file {path}.")
        if not replace and (connection.introspection.table_names() or any(stored_names())):
            raise CommandError(
                "There is a site here already. Add --replace to discard all that it holds, or "
                "restore into a new BIRDSNAP_HOME."
            )
        with progress_bars() as progress:
            restore(path, progress)
        print("Restored. If the site is running, restart it.", file=sys.stderr)
