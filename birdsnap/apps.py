from django.apps import AppConfig
from django.db.models.signals import post_migrate

from birdsnap.guide.changes import watch_content


class BirdsnapConfig(AppConfig):
    name = "birdsnap"

    def ready(self) -> None:
        from birdsnap import celery  # noqa: F401  (binds every app's shared tasks to our broker)

        post_migrate.connect(watch_content, sender=self)
