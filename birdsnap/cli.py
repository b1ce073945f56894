"""The `birdsnap` program: Django's commands, with the servers that each needs started for it."""

import atexit
import gc
import os
import signal
import sys
import warnings

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line, get_commands
from django.db import OperationalError

from ml_core.ranges import DamagedAtlas
from ml_core.release import DamagedRelease
from species.buckets import bucket_failure

# Any other command gets running servers and an up-to-date database.
NEED_NO_SERVERS = {
    "build_basemap",
    "build_catalogue",
    "build_gazetteer",
    "check",
    "collectstatic",
    "diffsettings",
    "evaluate",
    "findstatic",
    "identify",
    "makemigrations",
    "spectacular",
    "startapp",
    "up",  # Starts them itself, once it knows that its port is free.
}
TAKE_THE_DATABASE_AS_IT_IS = {"dbshell", "migrate", "restore", "showmigrations", "sqlmigrate"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "birdsnap.settings"
    # Unwinding, where the default is to die on the spot, lets us stop the servers.
    for stop in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) is not signal.SIG_IGN:
            signal.signal(stop, lambda number, _frame: sys.exit(128 + number))
    try:
        _run(sys.argv)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:  # The reader, such as `head`, has all it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except OperationalError as error:
        sys.exit(f"The database failed: {' '.join(str(error).split())}")
    except (CommandError, DamagedAtlas, DamagedRelease, ImproperlyConfigured, OSError) as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(str(error))
    except Exception as error:
        if "--traceback" in sys.argv or not (failure := bucket_failure(error)):
            raise
        sys.exit(failure)


def _run(argv: list[str]) -> None:
    if argv[1:] in (["--version"], ["version"]):  # Django would give its own.
        from importlib.metadata import version

        print(version("birdsnap"))
        return
    _set_up_django()
    command = argv[1] if len(argv) > 1 else "help"
    if command not in get_commands().keys() - NEED_NO_SERVERS or {"-h", "--help"} & set(argv):
        warnings.filterwarnings("ignore", "Got an error checking a consistent migration history")
        execute_from_command_line(argv)
        return

    from birdsnap.launcher.database import prepare_database
    from birdsnap.launcher.embedded import embedded_servers

    with embedded_servers():
        if command not in TAKE_THE_DATABASE_AS_IT_IS:
            prepare_database()
        execute_from_command_line(argv)


def _set_up_django() -> None:
    """Collecting garbage among modules, as they load and at exit, is a seventh of a short run."""
    gc.disable()
    django.setup()
    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)
