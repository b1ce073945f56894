import json
import shutil

import pytest
from django.core.files.storage import default_storage

from ml_core.release import CLASSIFIER, MANIFEST, RANGES, DamagedRelease
from species import models, releases

pytestmark = pytest.mark.django_db


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(releases.starter_release().folder, tmp_path / "release")


def edit_manifest(folder, **changes):
    path = folder / MANIFEST
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def test_a_release_is_active_only_once_chosen_and_the_starter_can_be_chosen_again(folder):
    published = releases.publish(folder, trained_here=True)
    assert releases.active_release() is releases.starter_release()

    releases.activate(published.id)
    assert releases.active_recogniser(threads=1).release.id == published.id

    releases.activate(releases.starter_release().id)
    assert releases.active_release() is releases.starter_release()


@pytest.mark.parametrize("name", [CLASSIFIER, MANIFEST, RANGES])
def test_a_damaged_release_is_refused_and_changes_nothing(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:5000])

    with pytest.raises(DamagedRelease, match=name):
        releases.install(folder)
    assert releases.active_release() is releases.starter_release()
    assert not models.Release.objects.exists()


def test_a_release_of_a_later_format_says_so(folder):
    edit_manifest(folder, format=99)

    with pytest.raises(DamagedRelease, match="another version"):
        releases.install(folder)


def test_old_releases_go_but_new_ranges_never_push_out_a_trained_one(folder, monkeypatch):
    monkeypatch.setattr(releases, "KEPT", 1)
    monkeypatch.setattr(releases, "COPIES_KEPT", 0)
    dropped, newest = (releases.publish(folder, trained_here=True) for _ in range(2))
    _, before, active = (releases.replace_ranges(folder / RANGES) for _ in range(3))
    releases.activate(active.id)
    releases.replace_ranges(folder / RANGES)

    kept = {row.identifier for row in models.Release.objects.all()}
    assert {active.id, newest.id} <= kept and not {dropped.id, before.id} & kept
    assert not default_storage.exists(f"releases/{dropped.id}/{MANIFEST}")
    assert releases.active_release().files()


def test_a_site_with_its_own_ranges_gets_a_newer_starters_recogniser(folder, settings):
    own = releases.replace_ranges(folder / RANGES)
    releases.follow_starter()
    assert releases.active_release() is own

    edit_manifest(folder, identifier="newer")
    settings.STARTER_DIR = folder.parent
    releases.follow_starter()

    assert releases.active_release().manifest.copy_of == "starter-newer"
    assert releases.active_release().ranges.digest == own.ranges.digest
