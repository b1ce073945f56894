from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from fieldmarks.building import rebuild_marks
from fieldmarks.likeness import follow_release
from ml_core.progress import progress_bars


class Command(BaseCommand):
    help = "Updates look-alikes, trees and field marks from the active release, as `train` does."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--force",
            action="store_true",
            help="compute every pair that the site has the photos for, changed or not",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with progress_bars() as progress:
            follow_release(progress)
            computed = rebuild_marks(progress, options["force"])
        self.stdout.write(f"Pairs of species compared: {computed}.")
