"""The web server: gunicorn, on a socket that the supervisor has opened."""

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.urls import reverse
from gunicorn.app.base import BaseApplication


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, listener_fd: int) -> None:
        self.listener_fd = listener_fd
        super().__init__()

    def load_config(self) -> None:
        # There is no access log: addresses hold places, and the secret ids of uploads.
        options = {
            "bind": f"fd://{self.listener_fd}",
            "workers": settings.WEB_PROCESSES,
            "worker_class": "gthread",
            "threads": settings.WEB_THREADS,
            "preload_app": True,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        from birdsnap.wsgi import application

        reverse("healthz")  # Imports every view before the fork, so the processes share them.
        return application
