from django.apps import AppConfig


class SpeciesConfig(AppConfig):
    name = "species"
    verbose_name = "Field guide"

    def ready(self) -> None:
        from species import cleanup  # noqa: F401  (connects its receivers)
