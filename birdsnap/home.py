"""Where a site keeps its state. The settings import this, so it cannot import them."""

import contextlib
import hashlib
import os
import re
import secrets
import tempfile
from pathlib import Path

import platformdirs

IS_ROOT = os.geteuid() == 0
SECRET_KEY_FILE = "secret_key"

# A socket's whole path is limited to about 100 bytes, and it has to fit unquoted in a URL.
_FITS_A_SOCKET_ADDRESS = re.compile(r"[\w/.-]{1,70}", re.ASCII)


def default_home() -> Path:
    return Path("/var/lib/birdsnap") if IS_ROOT else platformdirs.user_data_path("birdsnap")


def default_cache() -> Path:
    # Root runs Postgres as another user, who cannot reach programs inside root's own folder.
    return Path("/var/cache/birdsnap") if IS_ROOT else platformdirs.user_cache_path("birdsnap")


def socket_path_of(home: Path) -> Path:
    """The home as clients of its sockets spell it: itself, or a short link to it."""
    if _FITS_A_SOCKET_ADDRESS.fullmatch(str(home)):
        return home
    digest = hashlib.sha256(os.fsencode(home)).hexdigest()[:16]
    return Path("/tmp") / f"birdsnap-{os.geteuid()}" / digest


def create_home(home: Path) -> None:
    """Make the home, and the short link to it if it needs one."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    link = socket_path_of(home)
    if link == home:
        return
    link.parent.mkdir(mode=0o700, exist_ok=True)
    if link.parent.lstat().st_uid != os.geteuid():
        raise PermissionError(f"{link.parent} belongs to another user")
    if not link.is_symlink():
        link.symlink_to(home)


def stored_secret_key(home: Path) -> str:
    """The site's own key, made on first use."""
    path = home / SECRET_KEY_FILE
    if not path.exists():
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=home) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            # Linking never overwrites, so processes that start together agree on one key.
            with contextlib.suppress(FileExistsError):
                path.hardlink_to(draft.name)
    return path.read_text()
