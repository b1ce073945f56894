from typing import Any

from django.core.management.base import BaseCommand

from birdsnap.pages.gazetteer.build import write_table
from birdsnap.pages.gazetteer.towns import TABLE_PATH


class Command(BaseCommand):
    help = "Rebuild the packaged table of towns from GeoNames."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Wrote {write_table(TABLE_PATH):,} towns to {TABLE_PATH}")
