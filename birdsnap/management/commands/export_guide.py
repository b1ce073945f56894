from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from birdsnap.guide.transfer import GuideError, export_guide
from ml_core.imaging import UnreadablePhoto
from ml_core.progress import progress_bars
from ml_core.release import DamagedRelease


class Command(BaseCommand):
    help = "Writes this site's guide to a folder, for `import_guide` on another site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
        parser.add_argument(
            "--with-media",
            action="store_true",
            help="also the recordings, and the reference photos without their camera data",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        folder = options["folder"].resolve()
        try:
            with progress_bars() as progress:
                export_guide(folder, with_media=options["with_media"], progress=progress)
        except (GuideError, DamagedRelease, UnreadablePhoto) as error:
            raise CommandError(error) from None
        self.stdout.write(f"The guide is in {folder}.")
