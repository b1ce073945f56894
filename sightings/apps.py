from django.apps import AppConfig


class SightingsConfig(AppConfig):
    name = "sightings"

    def ready(self) -> None:
        from sightings.merging import follow_merge
        from species.signals import species_merging

        species_merging.connect(follow_merge)
