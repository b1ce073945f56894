"""The embedded Postgres. It trusts its socket, so it has no TCP port and a folder of mode 700."""

import contextlib
import os
import pwd
import shutil
import signal
import subprocess
import sys
from typing import Any

import psycopg2
from django.core.management import CommandError

from birdsnap.home import IS_ROOT
from birdsnap.launcher.programs import program
from birdsnap.launcher.server import Server

ROLE = DATABASE = "birdsnap"

# Root's Postgres runs as `nobody`, who may not be allowed through the folders above its own.
# This name for the working folder passes through none of them.
WORKING_FOLDER = "/proc/self/cwd" if IS_ROOT and sys.platform == "linux" else "."


class Postgres(Server):
    name = "postgres"
    stop_signal = signal.SIGINT  # A fast shutdown: it does not wait for clients to leave.

    def account(self) -> dict[str, Any]:
        if not IS_ROOT:
            return {}
        nobody = pwd.getpwnam("nobody")  # Postgres refuses to run as root.
        return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def prepare(self) -> None:
        if not self.folder.exists():
            self._initialise()
        # These name a dead process, whose number may since have gone to another.
        for stale in ("postmaster.pid", ".s.PGSQL.5432.lock"):
            (self.folder / stale).unlink(missing_ok=True)

    def command(self) -> list[str]:
        return [
            str(program("postgres")),
            *("-D", WORKING_FOLDER),
            "--listen_addresses=",
            "--unix_socket_directories=.",
            "--log_checkpoints=off",
            "--restart_after_crash=off",  # It would loop on a full disk. `up` restarts it.
            "--jit=off",  # Compiling takes longer than any of our queries.
        ]

    def answers(self) -> bool:
        try:
            psycopg2.connect(
                host=str(self.socket_folder), port=5432, user=ROLE, dbname=DATABASE
            ).close()
        except psycopg2.OperationalError:
            return False
        return True

    def _initialise(self) -> None:
        """Build the folder under another name, so that an interruption leaves no half of one."""
        draft = self.folder.with_suffix(".new")
        with contextlib.suppress(FileNotFoundError):
            shutil.rmtree(draft)
        draft.mkdir(mode=0o700)
        if account := self.account():
            os.chown(draft, account["user"], account["group"])
        initdb = [
            str(program("initdb")),
            *("-D", WORKING_FOLDER),
            f"--username={ROLE}",
            "--auth=trust",
            "--encoding=UTF8",
            "--locale=C",
            "--locale-provider=builtin",
            "--builtin-locale=C.UTF-8",
            "--no-instructions",
        ]
        single_user = [str(program("postgres")), "--single", "-D", WORKING_FOLDER, "postgres"]
        try:
            failed = self.run(initdb, cwd=draft).wait()
        except PermissionError as error:
            raise CommandError(
                f"Postgres cannot run {initdb[0]}. Set BIRDSNAP_CACHE to a folder that every "
                "user may read."
            ) from error
        if not failed:
            creation = self.run(single_user, cwd=draft, stdin=subprocess.PIPE)
            creation.communicate(f"CREATE DATABASE {DATABASE}\n".encode())
            failed = creation.returncode
        if failed:
            raise self.failure("could not make its data folder")
        draft.rename(self.folder)
