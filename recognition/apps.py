from typing import Any

from django.apps import AppConfig
from django.db import transaction
from django.db.models.signals import post_delete

from species.signals import species_merging


class RecognitionConfig(AppConfig):
    name = "recognition"
    verbose_name = "Visitors' photos"

    def ready(self) -> None:
        species_merging.connect(_follow_merge)
        for model in ("Identification", "Review"):
            post_delete.connect(_delete_files, self.get_model(model))


def _follow_merge(old: Any, new: Any, **_: Any) -> None:
    from recognition.models import Identification

    Identification.objects.filter(confirmed_species=old).update(confirmed_species=new)


def _delete_files(instance: Any, **_: Any) -> None:
    from recognition.files import delete_folder

    folder = instance.folder
    transaction.on_commit(lambda: delete_folder(folder), robust=True)
