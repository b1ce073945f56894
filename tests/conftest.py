"""Fixtures for every test. docs/development.md lists them."""

import os
from pathlib import Path

import pytest
from django.conf import settings as django_settings
from hypothesis import settings as hypothesis_settings

pytest_plugins = ["tests.plumbing.browser", "tests.plumbing.databases", "tests.plumbing.processes"]

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Count a skipped test as a failure.")


def pytest_configure():
    if not hasattr(django_settings, "TEMPORARY_HOME"):
        raise pytest.UsageError("The tests run only with --ds=tests.plumbing.settings.")
    # The programs that tests start use the real settings, in the same cleaned environment.
    os.environ["DJANGO_SETTINGS_MODULE"] = "birdsnap.settings"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _fail_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _fail_if_skipped((yield), collector.config)


def _fail_if_skipped(report, config):
    if report.skipped and config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, which --no-skips forbids: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real photos, sightings and taxonomy that is kept outside the repository."""
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the real data in ../shared/data")
    return SHARED_DATA
