import os
import signal
from importlib.metadata import version

import psutil
import pytest
from django.core.management import CommandError

from birdsnap.launcher.embedded import embedded_servers
from birdsnap.launcher.valkey import Valkey
from tests.plumbing.site import wait_until


@pytest.fixture(scope="module")
def awkward_home(tmp_path_factory):
    return tmp_path_factory.mktemp("homes") / "Rüppell's birds, 100%" / ("deep" * 30)


@pytest.fixture
def home(awkward_home, settings):
    settings.BIRDSNAP_HOME = awkward_home
    return awkward_home


def test_the_first_user_starts_the_servers_and_the_last_stops_them(home):
    first, second = embedded_servers(), embedded_servers()
    servers = first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert [server.answers() for server in servers] == [True, True]
    assert [server.is_alive() for server in servers] == [False, False]


def test_only_the_owner_can_reach_the_servers(home):
    with embedded_servers() as servers:
        for server in servers:
            assert server.folder.stat().st_mode & 0o077 == 0
            assert psutil.Process(int(server.pid_path.read_text())).net_connections("inet") == []


def test_servers_start_after_a_crash_whose_pid_another_process_now_has(home):
    with embedded_servers() as servers:
        for server in servers:
            os.kill(int(server.pid_path.read_text()), signal.SIGKILL)
    for stale in (home / "postgres" / "postmaster.pid", home / "postgres.pid", home / "valkey.pid"):
        stale.write_text("1\n")
    with embedded_servers() as servers:
        assert [server.answers() for server in servers] == [True, True]


def test_a_postgres_that_crashes_stops_instead_of_trying_for_ever(home):
    with embedded_servers() as (postgres, _valkey):
        psutil.Process(int(postgres.pid_path.read_text())).children()[0].kill()
        wait_until(lambda: not postgres.is_alive(), seconds=30)


def test_a_server_that_cannot_start_quotes_its_log(tmp_path):
    class Misconfigured(Valkey):
        def command(self):
            return [*super().command(), "--databases", "many"]

    with pytest.raises(CommandError, match=r"Valkey stopped as it started.*valkey.log says: .+"):
        Misconfigured(tmp_path).start()


def test_a_failed_download_is_one_line(new_site, tmp_path):
    empty_channel = (tmp_path / "channel").as_uri()
    site = new_site(BIRDSNAP_CACHE=str(tmp_path), BIRDSNAP_CONDA_CHANNEL=empty_channel)
    done = site.run("showmigrations", check=False)
    assert done.returncode == 1
    _announcement, message = done.stderr.splitlines()
    assert message.startswith(f"Could not install Postgres and Valkey from {empty_channel}")


def test_the_version_is_birdsnaps_own(new_site):
    assert new_site().run("--version").stdout.strip() == version("birdsnap")


@pytest.mark.parametrize("arguments", [["help"], ["backup", "--help"], ["no-such-command"]])
def test_asking_for_help_starts_nothing(new_site, arguments):
    site = new_site()
    done = site.run(*arguments, check=False)
    assert "Traceback" not in done.stderr
    assert "help" in done.stdout + done.stderr
    assert not site.home.exists()
