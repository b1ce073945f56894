import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

from birdsnap import environment, home
from birdsnap.settings import _with_next_database

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("broker", "cache"),
    [
        ("redis://queue", "redis://queue?db=1"),
        ("redis://:secret@queue:6380/4", "redis://:secret@queue:6380/4?db=5"),
        ("rediss://queue/?ssl_cert_reqs=none", "rediss://queue/?ssl_cert_reqs=none&db=1"),
        ("unix:///run/7", "unix:///run/7?db=1"),
    ],
)
def test_the_cache_has_a_database_apart_from_the_queue(broker, cache):
    assert _with_next_database(broker) == cache


@pytest.mark.parametrize(
    ("value", "read"),
    [
        ("ture", environment.flag),
        ("-1", lambda name: environment.number(name, 5)),
        ("0", lambda name: environment.number(name, 5)),
        ("New York", environment.time_zone),
        ("America", environment.time_zone),
        ("https://birds.example", environment.host_names),
        ("birds.example, birds.example:8443", environment.host_names),
        ("mysql://me:hunter2@db", lambda name: environment.url(name, ["postgres"])),
    ],
)
def test_a_malformed_variable_is_refused_by_name(monkeypatch, value, read):
    monkeypatch.setenv("BIRDSNAP_THING", value)
    with pytest.raises(ImproperlyConfigured, match="BIRDSNAP_THING must") as refusal:
        read("BIRDSNAP_THING")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("start", ["DATABASE_URL=postgres", "REDIS_URL=redis"])
def test_a_password_that_breaks_its_url_is_explained_and_not_shown(new_site, start):
    name, scheme = start.split("=")
    done = new_site(**{name: f"{scheme}://me:hunter2/x@localhost/0"}).run("check", check=False)
    assert done.stderr.startswith(f"{name} must be a valid URL")
    assert "hunter2" not in done.stderr


def test_each_home_keeps_a_private_key_of_its_own(tmp_path):
    key = home.stored_secret_key(tmp_path / "one")
    assert key == home.stored_secret_key(tmp_path / "one")
    assert key != home.stored_secret_key(tmp_path / "two")
    assert (tmp_path / "one" / "secret_key").stat().st_mode & 0o077 == 0


def test_the_deployment_check_is_clean_behind_tls(new_site):
    site = new_site(BIRDSNAP_TLS="1", BIRDSNAP_HOSTS="birds.example")
    assert "no issues (0 silenced)" in site.run("check", "--deploy", "--fail-level=WARNING").stdout


def test_the_web_process_loads_no_heavy_library():
    heavy = {"cv2", "duckdb", "numba", "onnx", "onnxruntime", "rattler", "scipy", "sklearn"}
    script = "import sys, birdsnap.wsgi, birdsnap.urls; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert heavy & set(loaded) == set()


def test_no_setting_or_variable_names_a_live_site(settings):
    """The next test runs this one again, in an environment full of such names."""
    ours = {name: getattr(settings, name) for name in dir(settings) if name.isupper()}
    assert "live-site" not in repr((ours, dict(os.environ)))
    assert settings.BIRDSNAP_HOME.name.startswith("birdsnap-test-")


def test_the_environment_cannot_lead_the_tests_to_a_live_site(tmp_path):
    probe = f"{__file__}::{test_no_setting_or_variable_names_a_live_site.__name__}"
    live = tmp_path / "live-site"
    leads = {
        "BIRDSNAP_HOME": str(live),
        "CELERY_BROKER_URL": f"redis+socket://{live}",
        "DATABASE_URL": f"postgres:///live-site?host={live}",
        "DJANGO_SETTINGS_MODULE": "birdsnap.settings",
        "PGHOST": str(live),
        "REDIS_URL": f"unix://{live}",
    }
    done = subprocess.run(
        [sys.executable, "-m", "pytest", probe],
        cwd=ROOT,
        env=os.environ | leads,
        capture_output=True,
        text=True,
    )
    assert "1 passed" in done.stdout, done.stdout + done.stderr
    assert not live.exists()
