from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from birdsnap.guide.transfer import GuideError, import_guide
from ml_core.datasets import DatasetError, unpacked
from ml_core.progress import progress_bars
from ml_core.release import DamagedRelease
from species.membership import MembershipError


class Command(BaseCommand):
    help = "Loads a guide made by `export_guide`, keeping this site's edits and photos."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("guide", type=Path, help="its folder, or a zip or tar of that")
        parser.add_argument("--only", action="store_true", help="remove the species that it lacks")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with (
                unpacked(options["guide"], settings.BIRDSNAP_HOME) as folder,
                progress_bars() as progress,
            ):
                parts = import_guide(folder, only=options["only"], progress=progress)
        except (GuideError, DatasetError, DamagedRelease, MembershipError) as error:
            raise CommandError(error) from None
        self.stdout.write(f"Imported: {', '.join(parts)}.")
