"""The database as SQL, through Postgres's own `pg_dump` and `psql`."""

import os
import shutil
import subprocess
import tempfile
from typing import IO

from django.core.management import CommandError
from django.db import connection
from psycopg2.extensions import make_dsn

from birdsnap.launcher.programs import program

# pg_dump writes this whatever the server's version, and servers before 17 refuse it.
_NEEDLESS_SETTING = b"SET transaction_timeout = 0;\n"


def dump_database(target: IO[bytes]) -> None:
    """Write one consistent snapshot, while the site goes on."""
    with tempfile.TemporaryFile() as sql:
        _run("pg_dump", "--clean", "--if-exists", "--no-owner", "--no-privileges", stdout=sql)
        sql.seek(0)
        shutil.copyfileobj(sql, target)


def replace_database(dump: IO[bytes]) -> None:
    """Replace every table in one transaction, so that a failure changes nothing."""
    with tempfile.NamedTemporaryFile() as sql:
        if tables := connection.introspection.table_names():
            names = ", ".join(map(connection.ops.quote_name, tables))
            sql.write(f"DROP TABLE {names} CASCADE;\n".encode())
        sql.writelines(line for line in dump if line != _NEEDLESS_SETTING)
        sql.write(b"ANALYZE;\n")
        sql.flush()
        _run(
            "psql",
            "--no-psqlrc",
            "--single-transaction",
            "--set=ON_ERROR_STOP=1",
            f"--file={sql.name}",
            stdout=subprocess.DEVNULL,
        )


def _run(name: str, *options: str, stdout: IO[bytes] | int) -> None:
    parameters = connection.get_connection_params()
    del parameters["cursor_factory"]
    # Other users can read a command line, but not an environment.
    password = {"PGPASSWORD": parameters.pop("password")} if "password" in parameters else {}
    done = subprocess.run(
        [program(name), f"--dbname={make_dsn(**parameters)}", "--no-password", *options],
        env={**os.environ, **password, "PGOPTIONS": "--client-min-messages=error"},
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
    )
    if done.returncode:
        raise CommandError(f"{name} failed: {' '.join(done.stderr.split())}")
