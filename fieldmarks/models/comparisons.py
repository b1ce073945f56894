from typing import Self

from django.db import models
from django.db.models.functions import Greatest, Least
from django.urls import reverse

from ml_core.marks.wording import PART_LABELS, sentence
from species.models import Species


def _curated() -> models.Q:
    pair = models.OuterRef("pk")
    edits = FieldMark.objects.filter(comparison=pair, edited=True)
    notes = Note.objects.filter(comparison=pair)
    return models.Q(models.Exists(edits)) | models.Q(models.Exists(notes))


class ComparisonQuerySet(models.QuerySet["Comparison"]):
    def between(self, one: Species, other: Species) -> Self:
        return self.filter(models.Q(first=one, second=other) | models.Q(first=other, second=one))

    def curated(self) -> Self:
        return self.filter(_curated())

    def uncurated(self) -> Self:
        return self.exclude(_curated())


class Comparison(models.Model):
    """Two species side by side. Every pair of values here and in its marks is first, second."""

    class State(models.TextChoices):
        READY = "ready", "Has marks"
        COMPUTING = "computing", "Being computed"
        TOO_FEW_PHOTOS = "too_few_photos", "Too few photos"
        NO_RELIABLE_MARK = "no_reliable_mark", "No reliable mark"

    first = models.ForeignKey(Species, models.CASCADE, related_name="+", verbose_name="species")
    second = models.ForeignKey(Species, models.CASCADE, related_name="+", verbose_name="against")
    state = models.CharField(
        max_length=16, choices=State, default=State.TOO_FEW_PHOTOS, editable=False
    )
    plumages = models.JSONField(default=list, editable=False)
    """The fields of an ``ml_core.marks.results.Plumage`` for each species, once computed."""
    photo_counts = models.JSONField(default=list, editable=False)
    photos_digest = models.CharField(max_length=64, blank=True, editable=False)
    """Identifies the photos and misreadings that this site computed it from. Empty if a guide's."""
    requested = models.DateTimeField(null=True, editable=False)

    objects = ComparisonQuerySet.as_manager()

    class Meta:
        verbose_name = "pair of species"
        verbose_name_plural = "field marks"
        constraints = [
            models.UniqueConstraint(
                Least("first", "second"),
                Greatest("first", "second"),
                name="one_comparison",
                violation_error_message="This pair is already in the list. Edit it there.",
            ),
            models.CheckConstraint(
                condition=~models.Q(first=models.F("second")),
                name="comparison_of_two",
                violation_error_message="Choose two different species.",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.first} against {self.second}"

    def get_absolute_url(self) -> str:
        return reverse("compare", args=[self.first.slug, self.second.slug])

    @property
    def species_ids(self) -> tuple[int, int]:
        return self.first_id, self.second_id


class FieldMark(models.Model):
    """A computed difference between two species, with whatever a curator has made of it."""

    class Kind(models.TextChoices):
        COLOR = "color"
        PATTERN = "pattern"

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="marks")
    part = models.CharField(max_length=8, choices=PART_LABELS, editable=False)
    kind = models.CharField(max_length=7, choices=Kind, editable=False)
    region = models.JSONField(editable=False)
    """An ``ml_core.marks.ellipses.Region``."""
    phrases = models.JSONField(editable=False)
    colours = models.JSONField(default=list, editable=False)
    swatches = models.JSONField(default=list, editable=False)
    held = models.FloatField(editable=False)
    """The share of photos that it got right without having learned from them."""
    examples = models.JSONField(default=list, editable=False)
    """Digests of the two photos that show it best, which another site may not have."""

    order = models.PositiveSmallIntegerField(default=1, help_text="The lowest comes first.")
    wording = models.CharField(
        "your wording", max_length=300, blank=True, help_text="Replaces the computed sentence."
    )
    approved = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False)
    edited = models.BooleanField(default=False, editable=False)
    """A curator has touched it, so no rebuild may change what it says."""

    class Meta:
        ordering = ("order", "pk")

    def __str__(self) -> str:
        return self.wording or self.computed_text()

    def computed_text(self, swapped: bool = False) -> str:
        names = self.comparison.first.common_name, self.comparison.second.common_name
        one, other = (1, 0) if swapped else (0, 1)
        phrases = self.phrases[one], self.phrases[other]
        return sentence(self.part, phrases, (names[one], names[other]))


class Note(models.Model):
    """A difference that photos do not show, in a curator's words."""

    class Topic(models.TextChoices):
        SIZE = "size"
        SHAPE = "shape"
        VOICE = "voice"
        BEHAVIOR = "behavior"
        OTHER = "other"

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="notes")
    topic = models.CharField(max_length=8, choices=Topic)
    text = models.TextField(
        max_length=1000, help_text="Name both birds: readers see them in either order."
    )

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"{self.get_topic_display()}: {self.text}"
