import json
from argparse import ArgumentParser
from importlib import import_module
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from birdsnap.evaluation import EXPERIMENTS
from ml_core.backbone import BackboneUnavailable
from ml_core.datasets import DatasetError
from ml_core.imaging import UnreadablePhoto
from ml_core.progress import progress_bars
from ml_core.release import DamagedRelease
from species.releases import active_release


class Command(BaseCommand):
    help = (
        "Measures the active release, or reruns one of the thesis's experiments, and prints JSON. "
        "With no experiment, it prints what the release measured when it was trained."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        experiments = parser.add_subparsers(title="experiments", metavar="EXPERIMENT")
        for name in EXPERIMENTS:
            module = import_module(f"birdsnap.evaluation.{name}")
            about = str(module.__doc__)
            experiment = experiments.add_parser(
                name.replace("_", "-"), help=about.partition("\n")[0], description=about
            )
            module.add_arguments(experiment)
            experiment.set_defaults(run=module.run)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with progress_bars() as progress:
                result = options["run"](options, progress) if "run" in options else _summary()
        except (BackboneUnavailable, DamagedRelease, DatasetError, UnreadablePhoto) as error:
            raise CommandError(error) from None
        self.stdout.write(json.dumps(result, indent=2))


def _summary() -> dict[str, Any]:
    release = active_release()
    return {
        "release": release.id,
        "species": len(release.species),
        "species_with_photos": len(release.learned_species),
        "learned_from": release.manifest.learned_from,
        "held_out": release.manifest.validation,
    }
