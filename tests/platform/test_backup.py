"""Backups, on the test database. test_up.py round-trips a running site."""

import json
import zipfile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from birdsnap.backup import layout, writing
from birdsnap.backup.files import stored_names
from species.models import Species
from tests.factories import make_species

NAME = "Rüppell's \\ \"Bird\"\t'); DROP TABLE x; --"


@pytest.fixture
def backup(transactional_db, tmp_path, monkeypatch):
    """A backup of a small site, which has since changed in every way."""
    monkeypatch.setattr("birdsnap.launcher.database.load_starter", list)
    make_species("before", common_name=NAME)
    store({"photos/é 1.jpg": b"deleted later", "pointer": b"old", "kept": b"same"})
    call_command("backup", tmp_path / "backup.zip")

    Species.objects.all().delete()
    make_species("after")
    default_storage.delete("photos/é 1.jpg")
    store({"pointer": b"new", "photos/2.jpg": b"added later"})
    return tmp_path / "backup.zip"


def store(files):
    for name, content in files.items():
        default_storage.delete(name)
        default_storage.save(name, ContentFile(content))


def held():
    files = {}
    for name in stored_names():
        with default_storage.open(name) as file:
            files[name] = file.read()
    return list(Species.objects.values_list("code", flat=True)), files


def rewrite(path, entry, change):
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, change(content) if name == entry else content)


def test_a_restore_undoes_every_later_change(backup):
    connection.cursor().execute("CREATE TABLE newer (species text REFERENCES auth_group (name))")
    call_command("restore", backup, "--replace")
    files = {"photos/é 1.jpg": b"deleted later", "pointer": b"old", "kept": b"same"}
    assert held() == (["before"], files)
    assert Species.objects.get().common_name == NAME
    assert "newer" not in connection.introspection.table_names()
    assert backup.stat().st_mode & 0o077 == 0


def test_a_backup_from_before_a_migration_is_brought_up_to_date(backup, client):
    older = backup.with_name("older.zip")
    call_command("migrate", "birdsnap", "0001", verbosity=0)
    make_species("older", common_name="Old Finch")
    call_command("backup", older)
    call_command("migrate", verbosity=0)

    call_command("restore", older, "--replace")
    assert "Old Finch" in client.get("/wheel.json").text
    Species.objects.filter(code="older").update(common_name="New Finch")
    assert "New Finch" in client.get("/wheel.json").text


def test_a_refused_restore_changes_nothing(backup):
    before, sound = held(), backup.read_bytes()

    def refused(message, *options):
        with pytest.raises(CommandError, match=message):
            call_command("restore", backup, *options)
        assert held() == before
        backup.write_bytes(sound)

    refused("a site here already")

    backup.write_bytes(sound[:-100])
    refused("damaged, or is not", "--replace")

    backup.write_bytes(sound.replace(b"deleted later", b"deleted laser"))
    refused("1.jpg fails its checksum", "--replace")

    zipfile.ZipFile(backup, "w").close()
    refused("not a Birdsnap backup", "--replace")

    future = {"migrations": [["species", "9999_future"]]}
    rewrite(backup, layout.MANIFEST, lambda text: json.dumps(json.loads(text) | future))
    refused("newer Birdsnap", "--replace")

    rewrite(backup, layout.DATABASE, lambda sql: sql + b"SELECT 1 / 0;\n")
    refused("division by zero", "--replace")


def test_a_backup_overwrites_nothing(backup):
    with pytest.raises(CommandError, match="exists already"):
        call_command("backup", backup)


def test_files_that_come_and_go_around_the_snapshot_are_both_saved(db, tmp_path, monkeypatch):
    def dump_while_the_site_works(target):
        store({"added": b"just before the snapshot"})
        default_storage.delete("deleted")

    monkeypatch.setattr(writing, "dump_database", dump_while_the_site_works)
    store({"deleted": b"just after the snapshot"})
    writing.back_up(tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        assert {"files/added", "files/deleted"} <= set(archive.namelist())


def test_a_failed_backup_leaves_no_file(db, tmp_path, monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "NAME", "no_such_database")
    with pytest.raises(CommandError, match=r"pg_dump failed.*no_such_database"):
        writing.back_up(tmp_path / "backup.zip")
    assert list(tmp_path.iterdir()) == []
