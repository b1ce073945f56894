"""The site's own settings, read from an environment that cannot lead to a live site."""

import atexit
import os
import shutil
import tempfile

# These two choose only where downloads come from and are kept.
_KEPT = {"BIRDSNAP_CACHE", "BIRDSNAP_CONDA_CHANNEL"}
_LEAD_ELSEWHERE = ("BIRDSNAP_", "DATABASE_URL", "REDIS_URL", "CELERY_", "PG")

for _name in set(os.environ) - _KEPT:
    if _name.startswith(_LEAD_ELSEWHERE):
        del os.environ[_name]

TEMPORARY_HOME = os.environ["BIRDSNAP_HOME"] = tempfile.mkdtemp(prefix="birdsnap-test-")
atexit.register(shutil.rmtree, TEMPORARY_HOME, ignore_errors=True)

from birdsnap.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
