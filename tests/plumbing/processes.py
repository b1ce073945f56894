"""Fixtures that run the real thing: a whole site, or a worker on the test database."""

import contextlib

import pytest
from django.db import connection

from birdsnap.home import create_home
from birdsnap.launcher.child import Child
from tests.plumbing.site import Site


@contextlib.contextmanager
def _sites(tmp_path_factory):
    with contextlib.ExitStack() as stack:

        def new_site(home=None, **environment):
            home = home or tmp_path_factory.mktemp("site") / "home"
            return stack.enter_context(Site(home, **environment))

        yield new_site


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One running site with the starter guide, shared by all tests: leave its guide as it is."""
    with _sites(tmp_path_factory) as new_site:
        yield new_site().start()


@pytest.fixture
def new_site(tmp_path_factory):
    """Makes sites, not yet started, for this test alone. Keywords are environment variables."""
    with _sites(tmp_path_factory) as new_site:
        yield new_site


@pytest.fixture
def worker(request, transactional_db, settings):
    """A worker process for the `identify` queue, on this test's database and files."""
    yield from _run_worker("worker", request, settings)


@pytest.fixture
def jobs_worker(request, transactional_db, settings):
    """A worker process for the `jobs` queue, on this test's database and files."""
    yield from _run_worker("jobs", request, settings)


def _run_worker(role, request, settings):
    if "starter_db" in request.fixturenames:
        request.getfixturevalue("starter_db")
    database = connection.settings_dict
    home = request.getfixturevalue("tmp_path_factory").mktemp("worker")
    create_home(home)
    (home / "files").symlink_to(settings.MEDIA_ROOT)
    (home / "valkey").symlink_to(settings.BIRDSNAP_HOME / "valkey")
    environment = {
        "BIRDSNAP_HOME": str(home),
        "DATABASE_URL": f"postgres://{database['USER']}@/{database['NAME']}?host={database['HOST']}",
    }
    child = Child(role, environment=environment)
    child.start()
    yield child
    child.wait_or_kill(0)
