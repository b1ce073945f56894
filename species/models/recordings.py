from pathlib import PurePath
from uuid import uuid4

from django.core.validators import FileExtensionValidator
from django.db import models
from django.urls import reverse

from species.models.catalogue import Species
from species.models.credit import Licensed

AUDIO_TYPES = {
    "flac": "audio/flac",
    "m4a": "audio/mp4",
    "mp3": "audio/mpeg",
    "ogg": "audio/ogg",
    "wav": "audio/wav",
}


def recording_path(recording: Recording, filename: str) -> str:
    return f"recordings/{uuid4().hex}{PurePath(filename).suffix.lower()}"


class Recording(Licensed):
    species = models.ForeignKey(Species, models.CASCADE, related_name="recordings")
    audio = models.FileField(
        upload_to=recording_path, validators=[FileExtensionValidator(list(AUDIO_TYPES))]
    )
    kind = models.CharField(max_length=100, blank=True, help_text="Such as “song” or “call”.")
    recordist = models.CharField(max_length=200, blank=True)
    position = models.PositiveSmallIntegerField(default=0, help_text="Lower numbers come first.")

    class Meta:
        ordering = ("position", "pk")

    def __str__(self) -> str:
        return f"{self.species}: {self.kind or 'recording'}"

    def get_absolute_url(self) -> str:
        return reverse("recording", args=[self.pk])

    @property
    def credit(self) -> str:
        return self._credit(self.recordist)

    @property
    def content_type(self) -> str:
        return AUDIO_TYPES[str(self.audio.name).rpartition(".")[2]]
