import datetime
import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from django.core.management.base import BaseCommand, CommandError

from ml_core.cores import usable_cores
from ml_core.recogniser.answer import Clicks
from ml_core.text import printable
from recognition.capture import Place
from recognition.identify import Json
from recognition.question import MAX_PHOTOS, Question
from recognition.shoot import arguments, output
from recognition.shoot.batch import Batch, Bird, Finished
from recognition.shoot.crashes import surviving_crashes
from recognition.shoot.shots import find_shots
from recognition.shoot.track import Track, UnreadableTrack

if TYPE_CHECKING:
    from ml_core.recogniser.recogniser import Recogniser

_MOST_THREADS = 8


class Command(BaseCommand):
    help = "Names the birds in photos, or in folders of them. Needs no server."
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--settings", "--pythonpath", "--traceback", "--no-color", "--force-color"),
        *("--verbosity", "--version"),
    }

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("paths", nargs="+", type=Path, metavar="PATH", help="photos, or folders to search")
        formats = parser.add_mutually_exclusive_group()
        formats.add_argument("--json", action="store_true", help="print one JSON object a line")
        formats.add_argument("--csv", action="store_true", help="print CSV for a spreadsheet")
        add("--xmp", action="store_true", help="write keyword sidecars beside the photos")
        add("--top", type=arguments.how_many, default=5, metavar="N", help="species to list (5)")
        add("--lat", type=arguments.degrees_within(90), help="latitude, in place of the photos'")
        add("--lon", type=arguments.degrees_within(180), help="longitude; negative in the Americas")
        add("--date", type=arguments.day, help="YYYY-MM-DD, in place of the photos'")
        add("--no-place", action="store_true", help="judge by the photo alone")
        add("--gpx", type=Path, action="append", help="a track, for photos that record no place")
        add(
            "--timezone",
            type=arguments.time_zone,
            metavar="ZONE",
            help="the zone of the camera's clock, for --gpx (this computer's)",
        )
        add("--eye", type=arguments.point, metavar="X,Y", help="the eye of the bird to name")
        add("--tail", type=arguments.point, metavar="X,Y", help="the tip of its tail")
        add("--together", action="store_true", help="the photos show one bird: give one answer")

    def handle(self, *args: Any, **options: Any) -> None:
        question, birds, track = _question(options), _birds(options), self._track(options)
        several = len(birds) > 1
        # A recogniser of one thread starts none of its own, and so can be forked.
        recogniser = _recogniser(1 if several else None)
        threads = min(usable_cores(), _MOST_THREADS)
        batch = Batch(recogniser, question, track, options["xmp"], threads)
        self.counts: Counter[str] = Counter()
        reports = self._counted(
            surviving_crashes(batch.run, birds, batch.crashed) if several else batch.run(birds)
        )
        if options["json"]:
            lines = output.json_lines(reports)
        elif options["csv"]:
            lines = output.csv_lines(reports, question.top)
        else:
            lines = output.table_lines(reports, birds)
        if isinstance(sys.stdout, TextIOWrapper):
            encoding = "utf-8" if options["csv"] else None
            sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
        self.bar = _progress_bar(len(birds))
        try:
            self._print(lines)
        finally:
            if self.bar:
                self.bar.close()
        self._sum_up(len(birds), track)

    def _track(self, options: dict[str, Any]) -> Track | None:
        if not options["gpx"]:
            return None
        try:
            return Track(options["gpx"], options["timezone"] or _computer_zone())
        except UnreadableTrack as error:
            raise CommandError(error) from None

    def _counted(self, finished: Iterable[Finished]) -> Iterator[Json]:
        for report, problems in finished:
            self.counts[report["verdict"] or "failed"] += 1
            self.counts["unplaced"] += report["status"] == "done" and report["latitude"] is None
            self.counts["sidecars"] += len(problems)
            for problem in problems:
                self._say(problem)
            if self.bar:
                self.bar.update()
            yield report

    def _print(self, lines: Iterable[str]) -> None:
        for line in lines:
            shares_screen = self.bar and self.stdout.isatty()
            if shares_screen:
                self.bar.clear()
            self.stdout.write(line)
            self.stdout.flush()
            if shares_screen:
                self.bar.refresh()

    def _say(self, message: str) -> None:
        if self.bar and sys.stderr.isatty():
            self.bar.clear()
        self.stderr.write(printable(message), style_func=str)

    def _sum_up(self, total: int, track: Track | None) -> None:
        counts = self.counts
        if total > 1:
            self._say(
                f"{total} photos: {counts['confident']} confident, {counts['unsure']} unsure, "
                f"{counts['no_bird']} with no bird, {counts['failed']} failed."
            )
        if track and counts["unplaced"]:
            self._say(
                f"No place for {counts['unplaced']} of {total}: they have no time within 30 "
                "minutes of the track. If the camera's clock is in another zone, give --timezone."
            )
        if counts["failed"] or counts["sidecars"]:
            sys.exit(1)


def _question(options: dict[str, Any]) -> Question:
    if (options["lat"] is None) != (options["lon"] is None):
        raise CommandError("Give both --lat and --lon, or neither.")
    place = None if options["lat"] is None else Place(options["lat"], options["lon"])
    clicks = Clicks(options["eye"], options["tail"])
    return Question(options["date"], place, not options["no_place"], clicks, options["top"])


def _birds(options: dict[str, Any]) -> list[Bird]:
    shots = find_shots(options["paths"])
    if not shots:
        raise CommandError("There are no photos there.")
    if options["together"]:
        if len(shots) > MAX_PHOTOS:
            raise CommandError(f"--together takes at most {MAX_PHOTOS} photos, not {len(shots)}.")
        return [shots]
    return [[shot] for shot in shots]


def _recogniser(threads: int | None) -> Recogniser:
    from ml_core.backbone import BackboneUnavailable
    from ml_core.release import DamagedRelease
    from species.releases import active_recogniser

    try:
        return active_recogniser(threads)
    except (BackboneUnavailable, DamagedRelease) as error:
        raise CommandError(error) from None


def _progress_bar(total: int) -> Any:
    if total == 1:
        return None
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its thread would be running at the fork.
    interval = 0.1 if sys.stderr.isatty() else 30
    return tqdm(total=total, unit="photo", leave=False, miniters=1, mininterval=interval, delay=1)


def _computer_zone() -> datetime.tzinfo:
    """Read from the system's file, since Django has replaced TZ with the site's zone."""
    with suppress(OSError, ValueError), Path("/etc/localtime").open("rb") as file:
        return ZoneInfo.from_file(file)
    return datetime.UTC
