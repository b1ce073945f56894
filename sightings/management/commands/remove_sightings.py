from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from ml_core.progress import progress_bars
from sightings.jobs import remove_sources
from sightings.models import Source


class Command(BaseCommand):
    help = "Remove sources of sightings and rebuild the ranges. With no name, list the sources."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("names", nargs="*", metavar="NAME")

    def handle(self, *args: Any, **options: Any) -> None:
        names, sources = options["names"], Source.objects.in_bulk(field_name="name")
        listing = [
            f"{each} ({each.layout}, {each.accepted:,} sightings)" for each in sources.values()
        ]
        held = "\n".join(listing) or "No sightings have been imported here."
        if not names:
            self.stdout.write(held)
            return
        if unknown := [name for name in names if name not in sources]:
            raise CommandError(f"There is no source called “{'”, “'.join(unknown)}”.\n{held}")
        with progress_bars() as progress:
            remove_sources(names, progress)
        self.stdout.write(f"Removed {sum(sources[name].accepted for name in names):,} sightings.")
