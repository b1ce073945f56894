import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

CLASSES = ("010", "017", "047")


def test_the_thesis_experiment_runs_on_a_corner_of_cub(shared_data, tmp_path):
    cub = shared_data / "photos" / "cub-crops"
    for entry in cub.iterdir():
        if entry.name != "images.txt":
            (tmp_path / entry.name).symlink_to(entry)
    lines = (cub / "images.txt").read_text().splitlines()
    chosen = [line for line in lines if line.split()[1].startswith(CLASSES)][::5]
    (tmp_path / "images.txt").write_text("\n".join(chosen))

    printed = StringIO()
    call_command("evaluate", "classic", str(tmp_path), "--poofs=200", stdout=printed)
    figures = json.loads(printed.getvalue())
    assert figures["species"] == 3
    assert figures["labelled_parts"]["top1"] > 0.8
    assert figures["detected_parts"]["top1"] > 0.8


def test_photos_without_parts_are_refused(shared_data):
    with pytest.raises(CommandError, match="with parts"):
        call_command("evaluate", "classic", str(shared_data / "photos" / "field"))
