"""Installs conda-forge's builds of Postgres and Valkey, once for all of a user's sites."""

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
    import asyncio

    import rattler

    async def solve_and_install() -> None:
        packages = await rattler.solve(
            [settings.CONDA_CHANNEL],
            [f"postgresql {POSTGRES_VERSION}.*", f"valkey-server {VALKEY_VERSION}.*"],
            gateway=rattler.Gateway(cache_dir=downloads),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            packages, prefix, cache_dir=downloads, show_progress=sys.stderr.isatty()
        )

    downloads = prefix.parent / "conda"
    print("Downloading Postgres and Valkey (about 55 MB, once).", file=sys.stderr)
    try:
        asyncio.run(solve_and_install())
    except Exception as error:  # Rattler's exceptions share no narrower base class.
        cause = str(error).partition("\n")[0]
        raise CommandError(
            f"Could not install Postgres and Valkey from {settings.CONDA_CHANNEL}: {cause}. "
            "Check the network, or set DATABASE_URL and REDIS_URL to servers of your own."
        ) from error
