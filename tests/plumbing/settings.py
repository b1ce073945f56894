"""The site's own settings, read from an environment that cannot lead to a live site."""

import atexit
import os
import shutil
import tempfile

from tests.plumbing.isolation import forget_live_site

forget_live_site(os.environ)

TEMPORARY_HOME = os.environ["BIRDSNAP_HOME"] = tempfile.mkdtemp(prefix="birdsnap-test-")
atexit.register(shutil.rmtree, TEMPORARY_HOME, ignore_errors=True)

from birdsnap.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
