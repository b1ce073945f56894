from argparse import ArgumentParser
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from fieldmarks.plates.specimens import specimens_by_species
from ml_core.array_files import save_arrays
from ml_core.backbone import SMALL, Backbone, BackboneUnavailable
from ml_core.imaging import UnreadablePhoto
from ml_core.plates.foreground_learning import learn_foreground
from ml_core.plates.specimens import view_of, visible
from ml_core.progress import progress_bars
from species.models import Species

PHOTOS, FEWEST_PHOTOS, FEWEST_PARTS = 1000, 100, 8


class Command(BaseCommand):
    help = "Learns the starter guide's model for cutting birds out of their photos."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the .npz to write")

    def handle(self, *args: Any, **options: Any) -> None:
        # One of each species in turn, so that herons count as much as warblers.
        turns = zip_longest(*(own for _, own in specimens_by_species(Species.objects.all())))
        usable = (s for turn in turns for s in turn if s and len(visible(s.parts)) >= FEWEST_PARTS)
        specimens = list(islice(usable, PHOTOS))
        if len(specimens) < FEWEST_PHOTOS:
            raise CommandError(f"This needs {FEWEST_PHOTOS} training photos that have parts.")
        views, tokens = [], []
        try:
            backbone = Backbone(SMALL, settings.MODEL_CACHE_DIR, threads=1)
            with progress_bars() as progress:
                for specimen in specimens:
                    views.append(view_of(specimen))
                    tokens.append(backbone(views[-1].pixels).patches)
                    progress("Reading photos", len(views), len(specimens))
        except (BackboneUnavailable, UnreadablePhoto) as error:
            raise CommandError(error) from None
        save_arrays(options["file"], learn_foreground(views, tokens))
        self.stdout.write(f"Learned from {len(views)} photos.")
