from django.apps import AppConfig


class BirdsnapConfig(AppConfig):
    name = "birdsnap"

    def ready(self) -> None:
        from birdsnap import celery  # noqa: F401  (binds every app's shared tasks to our broker)
