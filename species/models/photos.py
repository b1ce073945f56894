import math
from typing import TYPE_CHECKING, Self

from django.db import models
from django.urls import reverse

from ml_core.geometry import PARTS, Box
from species.models.catalogue import Species
from species.models.credit import Licensed

if TYPE_CHECKING:
    from ml_core.arrays import Floats
    from ml_core.imaging import Photo

PHOTO_SIZES = (160, 480, 960, 1600)
"""The longer sides, in pixels, at which reference photos are served."""


class ReferencePhotoQuerySet(models.QuerySet["ReferencePhoto"]):
    def accepted(self) -> Self:
        return self.filter(status=ReferencePhoto.Status.ACCEPTED)

    def for_training(self) -> Self:
        """Accepted training photos, less any that were cut from the same exposure as a test one."""
        tests = ReferencePhoto.objects.filter(split=ReferencePhoto.Split.TEST).exclude(original="")
        training = self.accepted().filter(split=ReferencePhoto.Split.TRAIN)
        return training.exclude(original__in=tests.values("original"))

    def for_testing(self) -> Self:
        return self.accepted().filter(split=ReferencePhoto.Split.TEST)

    def for_display(self) -> Self:
        """Accepted photos, the lead first, then the surely labelled, then the larger."""
        ordered = self.accepted().order_by("-is_lead", "loose_label", "-width", "pk")
        return ordered.defer("descriptor")


class ReferencePhoto(Licensed):
    """A photo of a known species. Its box and parts are in pixels of the upright photo."""

    class Split(models.TextChoices):
        TRAIN = "train", "Learning"
        TEST = "test", "Testing only"

    class Status(models.TextChoices):
        ACCEPTED = "accepted", "In the guide"
        HELD = "held", "Waiting for review"
        REJECTED = "rejected", "Rejected"

    class Sex(models.TextChoices):
        FEMALE = "female"
        MALE = "male"

    class Age(models.TextChoices):
        ADULT = "adult"
        IMMATURE = "immature"
        JUVENILE = "juvenile"

    species = models.ForeignKey(Species, models.CASCADE, related_name="photos")
    image = models.FileField(upload_to="photos", max_length=200)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    width = models.PositiveIntegerField(editable=False)
    height = models.PositiveIntegerField(editable=False)
    split = models.CharField("purpose", max_length=5, choices=Split, default=Split.TRAIN)
    status = models.CharField(max_length=8, choices=Status, default=Status.ACCEPTED)
    held_because = models.CharField(max_length=300, blank=True, editable=False)
    original = models.CharField(max_length=200, blank=True, editable=False)
    """Shared by photos of one exposure or one observation; empty for a photo on its own."""
    loose_label = models.BooleanField("may be a close relative", default=False)
    is_lead = models.BooleanField("lead picture", default=False)
    photographer = models.CharField(max_length=200, blank=True)
    sex = models.CharField(max_length=6, choices=Sex, blank=True)
    age = models.CharField(max_length=8, choices=Age, blank=True)
    plumage = models.CharField(max_length=100, blank=True, help_text="Such as “breeding”.")
    box = models.JSONField(null=True, blank=True)
    """[x, y, width, height]"""
    parts = models.JSONField(null=True, blank=True)
    """{part: [x, y]} for the visible parts; null until they are labelled or detected."""
    parts_labelled = models.BooleanField("parts placed by a person", default=False, editable=False)
    descriptor = models.BinaryField(null=True)
    descriptor_version = models.CharField(max_length=64, blank=True, editable=False)

    objects = ReferencePhotoQuerySet.as_manager()

    class Meta:
        verbose_name = "photo"
        indexes = [
            models.Index(
                fields=("species", "-is_lead", "loose_label", "-width", "id"),
                condition=models.Q(status="accepted"),
                name="photos_for_display",
            )
        ]
        constraints = [
            models.UniqueConstraint(
                fields=("species",), condition=models.Q(is_lead=True), name="one_lead_photo"
            )
        ]

    def __str__(self) -> str:
        return f"Photo {self.pk} of {self.species}"

    def get_absolute_url(self) -> str:
        return self.url()

    def url(self, size: int = 960) -> str:
        """The whole frame, no longer on either side than ``size``, one of ``PHOTO_SIZES``."""
        return reverse("reference-photo", args=[self.digest, size])

    @property
    def thumbnail_url(self) -> str:
        return self.url(480)

    @property
    def caption(self) -> str:
        """Such as “Breeding adult male”; empty when nothing is known."""
        text = " ".join(filter(None, (self.plumage, self.age, self.sex)))
        return text[:1].upper() + text[1:]

    @property
    def credit(self) -> str:
        return self._credit(self.photographer)

    def open_photo(self) -> Photo:
        from ml_core.imaging import open_photo

        with self.image.storage.open(str(self.image.name)) as stored:
            return open_photo(stored.read())

    def bird_box(self) -> Box | None:
        return Box(*self.box) if self.box else None

    def parts_array(self) -> Floats | None:
        import numpy as np

        if self.parts is None:
            return None
        return np.array([self.parts.get(name, (np.nan, np.nan)) for name in PARTS], dtype=float)

    def set_box(self, box: Box | None) -> None:
        self.box = [round(float(value), 1) for value in box] if box else None

    def set_parts(self, parts: Floats | None) -> None:
        if parts is None:
            self.parts = None
            return
        self.parts = {
            name: [round(x, 1), round(y, 1)]
            for name, (x, y) in zip(PARTS, parts.tolist(), strict=True)
            if math.isfinite(x + y)
        }
