import datetime
import uuid
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from ml_core.recogniser.answer import Clicks
from recognition.capture.values import Place
from recognition.question import Question
from species.models import Species

MAX_ATTEMPTS = 3


class Status(models.TextChoices):
    PENDING = "pending"
    DONE = "done"
    FAILED = "failed"


class Licence(models.TextChoices):
    CC0 = "CC0", "CC0: any use, no credit needed"
    BY = "CC BY 4.0", "CC BY 4.0: any use, with credit"
    BY_SA = "CC BY-SA 4.0", "CC BY-SA 4.0: with credit, shared on the same terms"
    BY_NC = "CC BY-NC 4.0", "CC BY-NC 4.0: with credit, not for profit"


class ReviewState(models.TextChoices):
    WAITING = "waiting", "Waiting"
    PROMOTED = "promoted", "Added to the guide"
    DISMISSED = "dismissed", "Dismissed"


# Offered to the guide under a licence, and not yet looked at by a curator.
_ON_OFFER = Q(review=ReviewState.WAITING) & ~Q(licence="")


def _keep_time() -> datetime.timedelta:
    return datetime.timedelta(days=settings.UPLOAD_KEEP_DAYS)


def expiry_cutoff() -> datetime.datetime:
    return timezone.now() - _keep_time()


class IdentificationQuerySet(models.QuerySet["Identification"]):
    def pending(self) -> Self:
        return self.filter(status=Status.PENDING)

    def drawable(self) -> Self:
        return self.filter(attempts__lte=MAX_ATTEMPTS).exclude(status=Status.FAILED)

    def on_offer(self) -> Self:
        return self.filter(_ON_OFFER)

    def expired(self) -> Self:
        return self.filter(created__lt=expiry_cutoff()).exclude(_ON_OFFER)


class Identification(models.Model):
    """One bird, in one or more uploads. Its random id is the only way to reach it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    created = models.DateTimeField(default=timezone.now, db_index=True)
    token_digest = models.CharField(max_length=64)
    browser_digest = models.CharField(max_length=64, blank=True)

    date = models.DateField(null=True)
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    use_place = models.BooleanField(default=True)
    eye = models.JSONField(null=True)
    tail = models.JSONField(null=True)

    revision = models.PositiveIntegerField(default=0)
    """Counts changes to the question, so that an answer to an earlier one is thrown away."""
    queued = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING)
    answer = models.JSONField(null=True)
    error = models.TextField(blank=True)

    confirmed_species = models.ForeignKey(Species, models.SET_NULL, null=True, related_name="+")
    licence = models.CharField(max_length=16, choices=Licence, blank=True)
    photographer = models.CharField(max_length=100, blank=True)
    review = models.CharField(max_length=10, choices=ReviewState, blank=True)

    objects = IdentificationQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(
                fields=("queued",), condition=Q(status="pending"), name="identification_pending"
            ),
            models.Index(fields=("browser_digest", "-created"), name="identification_of_browser"),
            models.Index(
                fields=("review", "-created"), condition=~Q(review=""), name="identification_review"
            ),
            models.Index(
                fields=("review", "-created"), condition=~Q(licence=""), name="identification_offer"
            ),
        ]

    def __str__(self) -> str:
        return f"Upload of {self.created:%Y-%m-%d %H:%M}"

    def get_absolute_url(self) -> str:
        return reverse("identification", args=[self.id])

    @property
    def folder(self) -> str:
        return f"uploads/{self.created.astimezone(datetime.UTC):%Y-%m-%d}/{self.id}"

    @property
    def question(self) -> Question:
        place = None
        if self.latitude is not None and self.longitude is not None:
            place = Place(self.latitude, self.longitude)
        eye, tail = (tuple(click) if click else None for click in (self.eye, self.tail))
        return Question(self.date, place, self.use_place, Clicks(eye, tail))

    @property
    def expires(self) -> datetime.datetime | None:
        on_offer = self.licence and self.review == ReviewState.WAITING
        return None if on_offer else self.created + _keep_time()

    @property
    def crashes_workers(self) -> bool:
        return self.attempts > MAX_ATTEMPTS

    @property
    def first_result(self) -> dict[str, object] | None:
        return next(iter(self.answer["results"]), None) if self.answer else None

    def ask_again(self) -> None:
        self.revision += 1
        self.queued = timezone.now()
        self.attempts = 0
        self.status = Status.PENDING
        self.answer = None
        self.error = ""

    def refer_to_curators(self) -> None:
        """Curators see a photo only if its owner has corrected the answer or offered it."""
        if self.review == ReviewState.PROMOTED:
            return
        confirmed, first = self.confirmed_species, self.first_result
        corrected = confirmed and (first is None or first["code"] != confirmed.code)
        self.review = ReviewState.WAITING if corrected or self.licence else ""


class Upload(models.Model):
    """A file as it was sent. It is never served; ``picture`` and ``thumbnail`` are."""

    identification = models.ForeignKey(
        Identification, models.CASCADE, related_name="uploads", db_index=False
    )
    position = models.PositiveSmallIntegerField()
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    original = models.CharField(max_length=120)
    picture = models.CharField(max_length=120, blank=True)
    thumbnail = models.CharField(max_length=120, blank=True)

    class Meta:
        default_permissions = ()
        ordering = ("position",)
        constraints = [
            models.UniqueConstraint(fields=("identification", "position"), name="one_upload")
        ]

    def __str__(self) -> str:
        return f"Photo {self.position + 1}"

    def url(self, size: str) -> str:
        return reverse("identification-photo", args=[self.identification_id, self.position, size])


class Review(Identification):
    """An identification as curators see it: its photos and species, never its place."""

    class Meta:
        proxy = True
        default_permissions = ("view", "change")
        verbose_name = "correction or offered photo"
        verbose_name_plural = "corrections and offered photos"
