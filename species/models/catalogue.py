from collections.abc import Iterable
from dataclasses import fields
from functools import lru_cache
from typing import Any, Self

from django.contrib.postgres.fields import ArrayField
from django.core.validators import RegexValidator
from django.db import models, transaction
from django.db.models.functions import Cast
from django.urls import reverse
from django.utils.text import slugify

from species.records import SpeciesRecord
from species.search import NameIndex, Searchable

RECORD_LISTS = ("former_names", "other_codes", "merged_codes")
RECORD_COLUMNS = tuple(f.name for f in fields(SpeciesRecord) if f.name not in RECORD_LISTS)


@lru_cache(maxsize=1)
def _name_index(
    species: tuple[tuple[int, str, str, str, str], ...], others: tuple[tuple[int, str, str], ...]
) -> NameIndex:
    names = []
    for pk, common, scientific, code, banding in species:
        names += [Searchable(pk, common), Searchable(pk, scientific)]
        names += [Searchable(pk, code, is_code=True), Searchable(pk, banding, is_code=True)]
    for pk, name, kind in others:
        names.append(Searchable(pk, name, kind == OtherName.Kind.CODE, is_former=True))
    return NameIndex(names)


class SpeciesQuerySet(models.QuerySet["Species"]):
    def search(self, query: str) -> Self:
        """Matches of a name, former name or code, or part of one, best first; typos forgiven."""
        if not query.strip():
            return self
        columns = ("pk", "common_name", "scientific_name", "code", "banding_code")
        others = OtherName.objects.exclude(kind=OtherName.Kind.ADDRESS)
        ids = _name_index(
            tuple(Species.objects.values_list(*columns)),
            tuple(others.values_list("species", "name", "kind")),
        ).rank(query)
        ranking = Cast(models.Value(ids), ArrayField(models.BigIntegerField()))
        position = models.Func(ranking, models.F("pk"), function="array_position")
        position.output_field = models.IntegerField()
        return self.filter(pk__in=ids).order_by(position)

    def at_address(self, slug: str) -> Species | None:
        """The species with this slug now or formerly. Redirect if its own slug differs."""
        formerly = self.filter(other_names__kind=OtherName.Kind.ADDRESS, other_names__name=slug)
        return self.filter(slug=slug).first() or formerly.first()

    def by_code(self, codes: Iterable[str]) -> dict[str, Species]:
        """Each code's species, following merges. Codes that the guide lacks are left out."""
        wanted = set(codes)
        found: dict[str, Species] = {one.code: one for one in self.filter(code__in=wanted)}
        if missing := wanted - found.keys():
            merged = self.filter(merged_codes__code__in=missing)
            for species in merged.annotate(asked=models.F("merged_codes__code")):
                found[species.asked] = species
        return found

    def records(self) -> list[SpeciesRecord]:
        records = {
            row.pop("pk"): SpeciesRecord(**row) for row in self.values("pk", *RECORD_COLUMNS)
        }
        for pk, name, kind in OtherName.objects.values_list("species", "name", "kind"):
            if pk in records and kind == OtherName.Kind.NAME:
                records[pk].former_names.append(name)
            elif pk in records and kind == OtherName.Kind.CODE:
                records[pk].other_codes.append(name)
        for pk, code in RetiredCode.objects.values_list("merged_into", "code"):
            if pk in records:
                records[pk].merged_codes.append(code)
        return list(records.values())


class Species(models.Model):
    code = models.CharField(
        "code in eBird",
        max_length=16,
        unique=True,
        validators=[RegexValidator(r"\A[a-z0-9]+\Z", "Use small letters and digits only.")],
    )
    slug = models.SlugField("address", max_length=140, unique=True, editable=False)
    common_name = models.CharField(max_length=120, unique=True)
    scientific_name = models.CharField(max_length=120)
    banding_code = models.CharField("four-letter code", max_length=8, blank=True)
    order = models.CharField(max_length=60)
    family = models.CharField(max_length=60)
    family_common = models.CharField("family's English name", max_length=120, blank=True)
    subfamily = models.CharField(max_length=60, blank=True)
    taxonomic_order = models.PositiveIntegerField(
        "place in the checklist", default=0, db_index=True
    )
    sensitive = models.BooleanField(
        default=False, help_text="A sensitive species is mapped no finer than a degree."
    )
    description = models.TextField(blank=True, help_text="Plain text.")
    description_credit = models.CharField("written by", max_length=200, blank=True)
    description_licence = models.CharField("licence", max_length=100, blank=True)
    description_link = models.URLField("link to the original", max_length=500, blank=True)
    as_shipped = models.JSONField(default=dict, editable=False)
    """The record last loaded from a guide. A field that differs from it is a curator's edit."""

    objects = SpeciesQuerySet.as_manager()

    class Meta:
        ordering = ("taxonomic_order", "code")
        verbose_name_plural = "species"

    def __str__(self) -> str:
        return self.common_name

    def save(self, *args: Any, **kwargs: Any) -> None:
        """A renamed species gets a new address, and keeps its old names and address."""
        before = Species.objects.filter(pk=self.pk).first() if self.pk else None
        if not self.slug or (before and before.common_name != self.common_name):
            self.slug = self._free_slug()
        with transaction.atomic():
            super().save(*args, **kwargs)
            if before:
                self.remember_names_of(before)

    def get_absolute_url(self) -> str:
        return reverse("species", args=[self.slug])

    @property
    def genus(self) -> str:
        return self.scientific_name.partition(" ")[0]

    def remember_names_of(self, other: Species) -> None:
        """Keep, as former ones, those of ``other``'s names and address that differ from ours."""
        for kind, theirs, ours in (
            (OtherName.Kind.NAME, other.common_name, self.common_name),
            (OtherName.Kind.NAME, other.scientific_name, self.scientific_name),
            (OtherName.Kind.CODE, other.banding_code, self.banding_code),
            (OtherName.Kind.ADDRESS, other.slug, self.slug),
        ):
            if theirs and theirs != ours:
                self.other_names.get_or_create(kind=kind, name=theirs)
                self.other_names.filter(kind=kind, name=ours).delete()

    def _free_slug(self) -> str:
        slug = slugify(self.common_name)
        taken = not slug or Species.objects.filter(slug=slug).exclude(pk=self.pk).exists()
        return f"{slug}-{self.code}".lstrip("-") if taken else slug


class OtherName(models.Model):
    """A former name, code or address. After a split, two species share one."""

    class Kind(models.TextChoices):
        NAME = "name", "Former or other name"
        CODE = "code", "Other code"
        ADDRESS = "address", "Former address"

    species = models.ForeignKey(Species, models.CASCADE, related_name="other_names")
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.NAME)
    name = models.CharField(max_length=140, db_index=True)

    class Meta:
        ordering = ("name",)
        constraints = [
            models.UniqueConstraint(fields=("species", "kind", "name"), name="one_other_name")
        ]

    def __str__(self) -> str:
        return self.name


class RetiredCode(models.Model):
    """A species that was merged or removed here, which a newer guide must not bring back."""

    code = models.CharField(max_length=16, primary_key=True)
    merged_into = models.ForeignKey(
        Species, models.SET_NULL, null=True, related_name="merged_codes"
    )

    class Meta:
        ordering = ("code",)

    def __str__(self) -> str:
        return self.code
