"""Line charts of an experiment's results."""

from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from pathlib import Path

from django.core.management import CommandError

STYLES = ("--", "o-", "s-", "^-", "d-")


def add_chart_option(parser: ArgumentParser, subject: str) -> None:
    parser.add_argument(
        "--chart", type=Path, metavar="PNG", help=f"draw {subject}; needs matplotlib"
    )


def draw_chart(
    path: Path, lines: Mapping[str, tuple[Sequence[float], Sequence[float]]], across: str, up: str
) -> None:
    """The first line is the one to compare with."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise CommandError(
            "Drawing a chart needs matplotlib. Install it, or omit --chart."
        ) from None
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    for (name, points), style in zip(lines.items(), STYLES, strict=False):
        axes.plot(*points, style, label=name, markersize=4)
    axes.set(xlabel=across, ylabel=up)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=110)
