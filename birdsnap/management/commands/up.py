import signal
import sys
from argparse import ArgumentParser
from types import FrameType
from typing import Any

from django.core.management import BaseCommand

from birdsnap.launcher.supervisor import ROLES, run_site

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Command(BaseCommand):
    help = "Start the whole site and print its address. Ctrl-C stops it."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="0.0.0.0 lets other machines connect."
        )
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port.")
        parser.add_argument(
            "--only",
            nargs="+",
            choices=ROLES,
            default=ROLES,
            help="Run these parts alone, for a site spread over several machines.",
        )

    def handle(self, *args: Any, host: str, port: int, only: list[str], **options: Any) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, _stop_once)
        run_site(only, host, port, self._announce)

    def _announce(self, url: str) -> None:
        self.stdout.write(f"Birdsnap is running at {url}")
        self.stdout.flush()
        print(
            "Ctrl-C stops it. `birdsnap createsuperuser` makes an account for /admin/, and\n"
            "`birdsnap enrich` downloads openly licensed photos, text and songs;\n"
            "`birdsnap train` then learns from the photos.",
            file=sys.stderr,
        )


def _stop_once(number: int, frame: FrameType | None) -> None:
    """A second Ctrl-C must not break off the stopping and leave servers behind."""
    for stop in STOP_SIGNALS:
        signal.signal(stop, signal.SIG_IGN)
    sys.exit()
