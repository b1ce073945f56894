import gzip
import json
import shutil
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from sightings import guide
from sightings.atlases import active_atlas, atlas_of_guide
from sightings.importing import fingerprints
from sightings.importing.planning import Choices
from sightings.jobs import import_files
from sightings.local import birds_at
from sightings.maps import current_map
from sightings.models import Counts, RangeMap, Source
from sightings.rebuild import rebuild_ranges
from sightings.sources import LoadedSource
from species.models import SpeciesSet
from tests.sightings.world import HOME, JUNE, outings, write_table


def run(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=StringIO())
    return output.getvalue()


def add(path, rows, **choices):
    """Imports without rebuilding, and tells what became of the file."""
    path.parent.mkdir(exist_ok=True)
    report = import_files([write_table(path, rows)], choices=Choices(**choices), rebuild=False)
    return report.outcomes[0]


def held():
    return dict(Source.objects.values_list("name", "accepted"))


def test_an_import_changes_the_ranges_and_removing_it_restores_them(birds, tmp_path):
    before = active_atlas().digest
    file = write_table(tmp_path / "june.csv", [*outings([2021]), ("Dodo", *HOME, JUNE)])

    report = json.loads(run("import_sightings", file, "--json", "--credit", "The bird club"))

    assert (report["rows"], report["accepted"]) == (61, 60)
    assert report["skipped"] == {"species not in the guide": 1}
    assert "paibun" in birds_at(*HOME, JUNE)
    assert RangeMap.objects.get(pk=birds["paibun"]).drawing["observed"] == [["The bird club", 20]]
    assert SpeciesSet.objects.get(slug="eastern").species.filter(code="paibun").exists()
    assert "june.csv" in run("remove_sightings")

    run("remove_sightings", "june.csv")

    assert active_atlas().digest == before
    assert "paibun" not in birds_at(*HOME, JUNE)
    assert not Counts.objects.exists()


def test_neither_a_second_import_nor_a_second_rebuild_counts_anything_twice(birds, tmp_path):
    file = write_table(tmp_path / "june.csv", outings([2021]))
    run("import_sightings", file)
    once = active_atlas().digest
    (tmp_path / "copy.gz").write_bytes(gzip.compress(file.read_bytes()))

    assert "already has these" in run("import_sightings", file, tmp_path / "copy.gz")
    run("rebuild_ranges")

    assert (held(), active_atlas().digest) == ({"june.csv": 60}, once)


def test_a_newer_export_replaces_the_older_and_keeps_a_curator_s_edits(birds, tmp_path):
    add(tmp_path / "january.csv", outings([2020]), credit="The bird club", kind="survey")
    Source.objects.get().scope.set([birds["norcar"], birds["paibun"], birds["mallar3"]])

    newer = outings([2020, 2021]) + outings([2021], birds=["Barn Swallow"])
    assert add(tmp_path / "july.csv", newer).result == "replaced"
    assert add(tmp_path / "january.csv", outings([2020])).result == "unchanged"

    source = Source.objects.get()
    assert (source.accepted, source.credit, source.kind) == (140, "The bird club", "survey")
    assert {bird.code for bird in source.scope.all()} == {"norcar", "paibun", "mallar3", "barswa"}


def test_another_person_s_file_of_the_same_name_is_another_source(birds, tmp_path):
    add(tmp_path / "a" / "birds.csv", outings([2020]))
    add(tmp_path / "b" / "birds.csv", outings([2019, 2018]))
    assert held() == {"birds.csv": 60, "birds.csv (2)": 120}

    add(tmp_path / "other.csv", outings([2010]), name="birds.csv (2)")
    assert held() == {"birds.csv": 60, "birds.csv (2)": 60}


@pytest.mark.parametrize("rows", [slice(-12, None), slice(None, None, 3), slice(18, None)], ids=str)
def test_an_excerpt_of_the_same_name_does_not_replace_the_whole(birds, tmp_path, rows):
    add(tmp_path / "a.csv", outings([2020, 2021]))
    assert add(tmp_path / "a.csv", outings([2020, 2021])[rows]).result == "unchanged"
    assert held() == {"a.csv": 120}


def test_a_replacement_says_how_much_it_drops(birds, tmp_path):
    add(tmp_path / "a.csv", outings([2020]))
    outcome = add(tmp_path / "b.csv", outings([2020, 2021])[6:])
    assert "About 10% of “a.csv” is not in this file" in outcome.message


def test_a_newer_export_may_have_lost_its_latest_day(birds, tmp_path):
    rows = outings([2019, 2020, 2021])
    add(tmp_path / "a.csv", rows)
    assert add(tmp_path / "a.csv", rows[:-3] + outings([2018])[:6]).result == "replaced"


def test_files_too_unlike_in_size_to_compare_are_pointed_out(birds, tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprints, "SIZE", 8)
    add(tmp_path / "a.csv", outings(range(2000, 2020)))
    assert "count twice" in add(tmp_path / "b.csv", outings([2000])[:6]).message


def test_shared_ranges_hold_nothing_from_which_to_work_out_a_sighting(birds, tmp_path, settings):
    run("import_sightings", write_table(tmp_path / "a.csv", [("Barred Owl", *HOME, JUNE)]))
    [shared] = [each["fingerprint"] for each in active_atlas().provenance["sources"]]
    assert (shared["marks"], shared["last_day"]) == ([], 0)

    loaded = LoadedSource.load(Source.objects.get())
    settings.SECRET_KEY = "another site's"
    assert loaded.public_fingerprint["digest"] != shared["digest"]
    loaded.source.accepted = fingerprints.LARGE
    assert loaded.public_fingerprint["marks"] == []
    loaded.source.kind = Source.Kind.SURVEY
    assert loaded.public_fingerprint == loaded.source.fingerprint


def test_a_set_that_was_deleted_or_moved_does_not_come_back(birds):
    rebuild_ranges()
    SpeciesSet.objects.filter(slug="eastern").update(slug="ours")
    rebuild_ranges()
    assert SpeciesSet.objects.get().slug == "ours"
    SpeciesSet.objects.all().delete()
    rebuild_ranges()
    assert not SpeciesSet.objects.exists()


def test_a_partial_overlap_is_pointed_out(birds, tmp_path):
    add(tmp_path / "a.csv", outings([2019, 2020]))
    assert "overlaps “a.csv” by about 50%" in add(tmp_path / "b.csv", outings([2020, 2021])).message


def test_a_dry_run_and_a_bad_second_file_store_nothing(birds, tmp_path):
    file, before = write_table(tmp_path / "june.csv", outings([2021])), active_atlas().digest
    assert "60 of 60 rows accepted" in run("import_sightings", file, "--dry-run")
    bad = write_table(tmp_path / "bad.csv", [("Blue Jay", *HOME, "01/02/2020")])
    with pytest.raises(CommandError, match="Nothing was imported"):
        run("import_sightings", file, bad)
    with pytest.raises(CommandError, match="no source called"):
        run("remove_sightings", "june.csv")
    assert (held(), active_atlas().digest) == ({}, before)


@pytest.mark.parametrize("stage", ["Reading", "Counting", "Estimating"])
def test_an_interrupted_import_leaves_nothing_behind(birds, tmp_path, settings, stage):
    add(tmp_path / "june.csv", outings([2020]))
    before = active_atlas().digest

    def interrupt(reached, done, total):
        if reached.startswith(stage):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_files([write_table(tmp_path / "june.csv", outings([2020, 2021]))], interrupt)

    assert (held(), active_atlas().digest) == ({"june.csv": 60}, before)
    assert not (settings.BIRDSNAP_HOME / "importing").exists()


def test_what_is_stored_depends_on_neither_observer_nor_exact_place(birds, tmp_path):
    def stored(observer, latitude):
        rows = [(*row, observer) for row in outings([2021], (latitude, -72.3))]
        header = ("species", "latitude", "longitude", "date", "observer")
        import_files([write_table(tmp_path / "a.csv", rows, header)], rebuild=False)
        source = Source.objects.values().get() | {"id": None, "imported": None}
        packed = bytes(Counts.objects.get().packed)
        Source.objects.all().delete()
        return source, packed

    assert stored("obsr1", 42.26) == stored("obsr2", 42.49)


def test_an_exported_guide_becomes_a_baseline_that_knows_its_own_sightings(birds, tmp_path):
    file = write_table(tmp_path / "june.csv", outings([2021]))
    run("import_sightings", file)
    blend, folder = active_atlas(), tmp_path / "guide" / "sightings"
    folder.mkdir(parents=True)
    guide.export_part(folder)
    atlas_of_guide(folder.parent).parent.mkdir()
    shutil.copy(blend.path, atlas_of_guide(folder.parent))
    drawn = RangeMap.objects.get(pk=birds["paibun"])
    RangeMap.objects.all().delete()

    guide.load_part(folder)

    loaded = RangeMap.objects.get(pk=birds["paibun"])
    assert (loaded.drawing, bytes(loaded.animation)) == (drawn.drawing, bytes(drawn.animation))
    assert current_map(birds["paibun"]).version == drawn.version
    rebuild_ranges()
    assert active_atlas().digest == blend.digest
    Source.objects.all().delete()
    assert "already include these" in run("import_sightings", file)
    assert held() == {}
