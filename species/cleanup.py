"""Deletes a row's files once the row's deletion is committed."""

from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from species.models import Recording, ReferencePhoto


@receiver(post_delete, sender=ReferencePhoto)
def _delete_photo_files(instance: ReferencePhoto, **_: Any) -> None:
    from species.photo_store import delete_files

    transaction.on_commit(lambda: delete_files(instance), robust=True)


@receiver(post_delete, sender=Recording)
def _delete_audio(instance: Recording, **_: Any) -> None:
    transaction.on_commit(lambda: instance.audio.delete(save=False), robust=True)
