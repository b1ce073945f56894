"""The Celery application. `identify` is the default queue; anything long goes on `jobs`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "birdsnap.settings")

app = Celery("birdsnap")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()  # Otherwise only the thread that imported this module would use it.
