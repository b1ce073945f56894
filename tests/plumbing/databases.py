"""Fixtures for the embedded servers, and for a database that holds the starter guide."""

import contextlib
import os
import shutil

import psycopg2
import pytest
import redis
from django.conf import settings as django_settings
from django.db import connections, transaction
from django.test import override_settings

from birdsnap.guide.starter import load_starter
from birdsnap.launcher.embedded import embedded_servers

STARTER = "test_starter"


@pytest.fixture(scope="session")
def servers():
    """Postgres and Valkey, in the temporary home. Any test that uses the database gets them."""
    with embedded_servers() as running:
        _administer("ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()")
        yield running


@pytest.fixture(scope="session")
def django_db_modify_db_settings(servers):
    """pytest-django asks for this fixture before it makes the test database."""


@pytest.fixture(scope="session")
def django_db_keepdb():
    return True  # It goes with the temporary home.


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Also keeps a copy of the new database, while no test has yet written to it."""
    with django_db_blocker.unblock():
        connections.close_all()
    _administer(
        f"CREATE DATABASE {STARTER} TEMPLATE {connections['default'].settings_dict['NAME']}"
    )


@pytest.fixture(autouse=True)
def _own_files_and_empty_redis(request, settings, tmp_path_factory):
    """The database is rolled back after each test, so its files and messages must go too."""
    settings.MEDIA_ROOT = tmp_path_factory.mktemp("files")
    uses_database = request.node.get_closest_marker("django_db")
    if uses_database or {"db", "transactional_db", "live_server", "servers"} & set(
        request.fixturenames
    ):
        request.getfixturevalue("servers")
        with redis.Redis.from_url(settings.BROKER_REDIS_URL) as client:
            client.flushall()


@pytest.fixture(scope="session")
def _starter_files(django_db_setup, django_db_blocker, tmp_path_factory):
    files = tmp_path_factory.mktemp("starter-files")
    with django_db_blocker.unblock(), _using(STARTER), override_settings(MEDIA_ROOT=files):
        load_starter()
        connections["default"].cursor().execute("ANALYZE")
    return files


@pytest.fixture
def starter_db(request, db, _starter_files, settings):
    """Like `db`, with the starter guide loaded.

    Beside `live_server`, `worker` or `transactional_db`, the test gets a copy and really commits.
    """
    shutil.copytree(_starter_files, settings.MEDIA_ROOT, copy_function=os.link, dirs_exist_ok=True)
    if {"live_server", "transactional_db"} & set(request.fixturenames):
        _administer(f"CREATE DATABASE test_copy TEMPLATE {STARTER} STRATEGY FILE_COPY")
        with _using("test_copy"):
            yield
        _administer("DROP DATABASE test_copy WITH (FORCE)")
    else:
        with _using(STARTER), transaction.atomic():
            yield
            transaction.set_rollback(True)


@contextlib.contextmanager
def _using(database):
    """Make another database the default, in this thread and in any that starts meanwhile."""
    usual_connection, usual_settings = connections["default"], connections.settings["default"]
    connections.settings["default"] = usual_settings | {"NAME": database}
    connections["default"] = connections.create_connection("default")
    try:
        yield
    finally:
        connections["default"].close()
        connections["default"], connections.settings["default"] = usual_connection, usual_settings


def _administer(*statements):
    database = django_settings.DATABASES["default"]
    server = psycopg2.connect(host=database["HOST"], user=database["USER"], dbname="postgres")
    with contextlib.closing(server):
        server.autocommit = True
        for statement in statements:
            server.cursor().execute(statement)
