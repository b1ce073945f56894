from django.apps import AppConfig


class FieldmarksConfig(AppConfig):
    name = "fieldmarks"
    verbose_name = "Look-alikes"

    def ready(self) -> None:
        from fieldmarks import merging  # noqa: F401  (connects its receiver)
