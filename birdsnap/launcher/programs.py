"""Installs conda-forge's builds of Postgres and Valkey, once for all of a user's sites."""

import subprocess
import sys
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from filelock import FileLock

# A data folder opens only under the major version of Postgres that made it.
POSTGRES_VERSION = 18
VALKEY_VERSION = 9


def program(name: str) -> Path:
    """The path of `postgres`, `pg_dump`, `valkey-server` and the like, installed if need be."""
    prefix: Path = settings.BIRDSNAP_CACHE / f"postgres{POSTGRES_VERSION}-valkey{VALKEY_VERSION}"
    complete = prefix / ".complete"
    if not complete.exists():
        prefix.mkdir(parents=True, exist_ok=True)
        with FileLock(prefix.with_suffix(".lock")):
            if not complete.exists():
                _install(prefix)
                complete.touch()
    return prefix / "bin" / name


def _install(prefix: Path) -> None:
    print("Downloading Postgres and Valkey (about 55 MB, once).", file=sys.stderr)
    installer = [sys.executable, "-P", "-m", "birdsnap.launcher.conda"]
    specs = [f"postgresql {POSTGRES_VERSION}.*", f"valkey-server {VALKEY_VERSION}.*"]
    done = subprocess.run(
        [*installer, settings.CONDA_CHANNEL, prefix, *specs], stdout=subprocess.PIPE, text=True
    )
    if done.returncode:
        raise CommandError(
            f"Could not install Postgres and Valkey from {settings.CONDA_CHANNEL}: "
            f"{' '.join(done.stdout.split())}. "
            "Check the network, or set DATABASE_URL and REDIS_URL to servers of your own."
        )
