from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from birdsnap.backup import back_up
from ml_core.progress import progress_bars


class Command(BaseCommand):
    help = "Save the whole site, running or not, to one zip file, and print the file's name."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path",
            nargs="?",
            type=Path,
            default=Path(),
            help="A new file, or a folder to put a dated file in. Default: the current folder.",
        )

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        if path.is_dir():
            path /= f"birdsnap-{timezone.localtime():%Y-%m-%d-%H%M%S}.zip"
        if path.exists():
            raise CommandError(f"{path} exists already. Choose another name.")
        if not path.parent.is_dir():
            raise CommandError(f"There is no folder {path.parent}.")
        with progress_bars() as progress:
            back_up(path, progress)
        self.stdout.write(str(path))
