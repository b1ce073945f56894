"""The command's three ways of printing: a table to read, CSV and JSON. Each yields whole lines."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from pathlib import Path

from ml_core.recogniser.answer import FEW_PHOTOS
from ml_core.text import printable
from recognition.identify import Json
from recognition.shoot.batch import Bird
from recognition.wording import group_in_words

_WIDEST_FILE_COLUMN = 48
_FORMULA_SIGNS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # Excel also accepts the full-width ones.
_VERDICTS = {"confident": "Confident", "unsure": "Unsure", "no_bird": "No bird", None: "Failed"}


def json_lines(reports: Iterable[Json]) -> Iterator[str]:
    return map(json.dumps, reports)


def csv_lines(reports: Iterable[Json], top: int) -> Iterator[str]:
    plain = ("file", "status", "verdict", "date", "latitude", "longitude", "place_used")
    ranked = ("common_name", "scientific_name", "code", "probability", "rare_here")
    ranks = range(top)
    headings = [f"{name}_{rank + 1}" if rank else name for rank in ranks for name in ranked]
    # Without the byte-order mark, Excel misreads every accent.
    yield "\ufeff" + ",".join([*plain, "group", "error", *headings])
    for report in reports:
        results: list[Json] = [*report["results"], *[{}] * top]
        yield _csv_row(
            [
                *(report[name] for name in plain),
                report["group"] and report["group"]["name"],
                report["error"],
                *(results[rank].get(name) for rank in ranks for name in ranked),
            ]
        )


def table_lines(reports: Iterable[Json], birds: Sequence[Bird]) -> Iterator[str]:
    """The folder that all the photos share is left off their names."""
    files = [str(file) for bird in birds for shot in bird for file in shot.files]
    folder = next((up for up in Path(files[0]).parents if _holds_all(f"{up}/", files)), None)
    shared = len(f"{folder}/") if folder else 0
    width = min(max(4, *(len(printable(file[shared:])) for file in files)), _WIDEST_FILE_COLUMN)

    def row(file: str, verdict: str, species: str, chance: str, notes: str) -> str:
        file, species, notes = map(printable, (file, species, notes))
        return f"{file:<{width}}  {verdict:<9}  {species:<30}  {chance:>6}  {notes}".rstrip()

    yield row("File", "Verdict", "Species", "Chance", "Notes")
    for report in reports:
        file, verdict = report["file"][shared:], _VERDICTS[report["verdict"]]
        if report["verdict"] not in ("confident", "unsure"):
            yield row(file, verdict, report["error"] or "", "", "")
            continue
        first, *others = report["results"]
        notes = "; ".join([*_result_notes(first), *_answer_notes(report)])
        yield row(file, verdict, first["common_name"], _percent(first["probability"]), notes)
        for result in others:
            # Among many photos, runners-up that nobody would weigh only bury the answers.
            in_doubt = report["verdict"] == "unsure" and result["probability"] >= 0.05
            if len(birds) == 1 or in_doubt or result["photo_probability"] >= 0.5:
                chance, notes = _percent(result["probability"]), "; ".join(_result_notes(result))
                yield row("", "", result["common_name"], chance, notes)


def _holds_all(folder: str, files: Sequence[str]) -> bool:
    return all(file.startswith(folder) for file in files)


def _result_notes(result: Json) -> Iterator[str]:
    if result["rare_here"]:
        yield "rare here"
    if (count := result["training_photos"]) < FEW_PHOTOS:
        yield f"learned from {count} photo{'s' * (count != 1)}"


def _answer_notes(report: Json) -> Iterator[str]:
    if group := report["group"]:
        yield f"{group_in_words(report)}: {_percent(group['probability'])}"
    if relatives := [relative["common_name"] for relative in report["thin_relatives"]]:
        yield f"too few photos to rule out {', '.join(relatives)}"
    if others := report["other_birds"]:
        x, y, width, height = report["box"]
        yield f"the bird at {x + width // 2},{y + height // 2}, one of {len(others) + 1}"
    if report["outside_mapped_area"]:
        yield "outside the mapped area"


def _percent(probability: float) -> str:
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else f"{probability:.0%}"


def _csv_row(values: list[object]) -> str:
    line = StringIO()
    writer = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC, lineterminator="")
    writer.writerow(_inert(value) if isinstance(value, str) else value for value in values)
    return line.getvalue()


def _inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_SIGNS) else text
