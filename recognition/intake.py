"""Accepting an upload, and changing one. The page and the API both come through here."""

import uuid
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from recognition.admission import admit_work
from recognition.capture import first_known
from recognition.files import delete_folder
from recognition.inputs import ChangeSerializer, ReceivedPhoto, UploadSerializer
from recognition.models import Identification, Status, Upload
from recognition.ownership import digest, new_secret
from recognition.tasks import enqueue


def accept(data: Any, browser_secret: str) -> tuple[Identification, str]:
    """Store and queue an upload, and give its owner's token. Raises ``ValidationError``."""
    form = UploadSerializer(data=data)
    form.is_valid(raise_exception=True)
    fields = dict(form.validated_data)
    received: list[ReceivedPhoto] = fields.pop("photo")
    token = new_secret()
    identification = Identification(
        token_digest=digest(token), browser_digest=digest(browser_secret), **fields
    )
    capture = first_known(*(photo.headers.capture for photo in received))
    identification.date = identification.date or capture.date
    if identification.latitude is None and capture.place:
        identification.latitude, identification.longitude = capture.place
    _store(identification, received)
    enqueue(identification)
    return identification, token


def change(request: HttpRequest, identification_id: uuid.UUID, data: Any) -> None:
    """Apply an owner's changes, and ask again if they alter the question or it had failed."""
    with transaction.atomic():
        row = get_object_or_404(Identification.objects.select_for_update(), id=identification_id)
        form = ChangeSerializer(row, data=data, partial=True)
        form.is_valid(raise_exception=True)
        asked, labelled = row.question, (row.confirmed_species, row.licence)
        for name, value in form.validated_data.items():
            setattr(row, name, value)
        if row.question.clicks != asked.clicks and "confirmed_species" not in form.validated_data:
            row.confirmed_species = None  # The new clicks may be on another bird.
        if row.confirmed_species is None:
            row.licence = ""
        if (row.confirmed_species, row.licence) != labelled:
            row.refer_to_curators()
        if again := row.question != asked or row.status == Status.FAILED:
            admit_work(request)
            row.ask_again()
        row.save()
    if again:
        enqueue(row)


def _store(identification: Identification, received: list[ReceivedPhoto]) -> None:
    """Files first and rows last, so that a row always has its files."""
    try:
        uploads = [
            Upload(
                identification=identification,
                position=position,
                width=photo.headers.width,
                height=photo.headers.height,
                original=default_storage.save(f"{identification.folder}/{position}", photo.file),
            )
            for position, photo in enumerate(received)
        ]
        with transaction.atomic():
            identification.save(force_insert=True)
            Upload.objects.bulk_create(uploads)
    except Exception:
        delete_folder(identification.folder)
        raise
