"""Installs conda packages: `python -m birdsnap.launcher.conda CHANNEL PREFIX SPEC...`

This is a program of its own because Rattler's threads can abort Python as it exits. On failure it
prints the cause to standard output.
"""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def _install(channel: str, prefix: str, *specs: str) -> None:
    downloads = Path(prefix).parent / "conda"
    packages = await rattler.solve(
        [channel],
        specs,
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, prefix, cache_dir=downloads, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    try:
        asyncio.run(_install(*sys.argv[1:]))
    except KeyboardInterrupt:
        os._exit(1)
    except Exception as error:  # Rattler's exceptions share no narrower base class.
        print(error, flush=True)
        os._exit(1)
    os._exit(0)
