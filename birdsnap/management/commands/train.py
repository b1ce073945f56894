from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from birdsnap.training import TrainingError, train_release
from ml_core.backbone import BackboneUnavailable
from ml_core.imaging import UnreadablePhoto
from ml_core.progress import progress_bars
from ml_core.release import DamagedRelease


class Command(BaseCommand):
    help = (
        "Learns from the site's photos, on top of what the guide knew, and makes a new release. "
        "If it is interrupted, run it again: it goes on where it stopped."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--force", action="store_true", help="use the new release even if it is clearly worse"
        )
        parser.add_argument(
            "--detector",
            type=Path,
            metavar="NO_BIRD_DIR",
            help="also learn the bird finder and part detector anew, from the photos that have "
            "labelled parts and this folder of photos with no bird; the release then knows only "
            "the photos that this site holds",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with progress_bars() as progress:
                report = train_release(options["force"], progress, options["detector"])
        except (TrainingError, DamagedRelease, BackboneUnavailable, UnreadablePhoto) as error:
            raise CommandError(error) from None
        self.stdout.write(
            "\n".join(report.lines(None) if options["verbosity"] > 1 else report.lines())
        )
        if not report.is_active:
            raise CommandError("The release was not made active.")
