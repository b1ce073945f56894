"""`train --detector` and `evaluate` from end to end, on a few real photos."""

import json
import shutil

import pytest
from django.core.management import CommandError, call_command

from birdsnap.training import train_release
from ml_core.datasets import read_dataset
from ml_core.imaging import open_photo
from species.photo_import import import_photos
from species.releases import active_recogniser, starter_release
from tests.factories import make_species


def test_a_detector_is_learned_from_labelled_photos(small_guide, shared_data, tmp_path):
    wanted = {"indbun": "014.Indigo_Bunting", "norcar": "017.Cardinal", "rewbla": "010.Red_winged"}
    for code in ("indbun", "rewbla"):
        make_species(code)
    frames = read_dataset(shared_data / "photos/cub-frames")
    frames = [photo for photo in frames if photo.label.startswith(tuple(wanted.values()))]
    import_photos([photo for photo in frames if photo.split == "train"])
    for path in sorted((shared_data / "photos/no-bird").iterdir())[:40]:
        shutil.copy(path, tmp_path)

    report = train_release(no_bird_folder=tmp_path, force=True)

    recogniser = active_recogniser(threads=1)
    assert recogniser.release.descriptor_version != starter_release().descriptor_version
    assert "blujay" in report.forgotten and report.is_clearly_worse
    cardinal = next(p for p in frames if p.split == "test" and p.label == wanted["norcar"])
    reading = recogniser.reader.read_known_bird(open_photo(cardinal.path))
    assert reading.box.overlap(cardinal.box) > 0.3


def test_a_detector_needs_labelled_photos(small_guide, tmp_path):
    with pytest.raises(CommandError, match="at least 20 whole photos"):
        call_command("train", "--detector", tmp_path)


def test_evaluate_scores_only_photos_that_were_not_learned_from(
    shared_data, tmp_path, settings, capsys
):
    settings.BIRDSNAP_CACHE = tmp_path / "cache"
    jays = [p for p in read_dataset(shared_data / "photos/field") if p.label == "blujay"]
    for folder in ("Blue Jay", "Mallard"):
        (tmp_path / "photos" / folder).mkdir(parents=True)
        for photo in jays:
            shutil.copy(photo.path, tmp_path / "photos" / folder)

    call_command("evaluate", "photos", tmp_path / "photos")

    result = json.loads(capsys.readouterr().out)
    assert result["photos"] == 2 * sum(photo.split == "test" for photo in jays) < 2 * len(jays)
    assert result["top1"] == 0.5
