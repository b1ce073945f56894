"""Where curators approve, reword, reorder and hide marks, and add notes of their own."""

from typing import Any

from django.contrib import admin
from django.db import models
from django.forms import Textarea
from django.http import HttpRequest
from django.template.loader import render_to_string

from fieldmarks.comparing import compare, mark_views
from fieldmarks.models import Comparison, FieldMark, Note, Plate
from fieldmarks.models.comparisons import ComparisonQuerySet
from species.models import ReferencePhoto


class FieldMarkInline(admin.StackedInline[FieldMark, Comparison]):
    model = FieldMark
    fields = ("computed", "wording", ("approved", "hidden"), "order")
    readonly_fields = ("computed",)
    formfield_overrides = {models.CharField: {"widget": Textarea({"rows": 2, "cols": 70})}}
    can_delete = False  # A deleted mark would only be found again; a hidden one stays hidden.

    def has_add_permission(self, request: HttpRequest, obj: Comparison | None = None) -> bool:
        return False

    @admin.display(description="Computed")
    def computed(self, mark: FieldMark) -> str:
        if mark.pk is None:
            return ""
        (view,) = mark_views([mark])
        sides = compare(mark.comparison.first, mark.comparison.second, request=False).sides
        plates = [side.plate for side in sides if side.plate]
        shown: list[Plate | ReferencePhoto] = [*plates, *view.photos]
        pictures = [(one.get_absolute_url(), one, view.ellipse_on(one.parts)) for one in shown]
        return render_to_string("admin/fieldmarks/mark.html", {"mark": mark, "pictures": pictures})


class NoteInline(admin.TabularInline[Note, Comparison]):
    model = Note
    extra = 1
    verbose_name_plural = "notes on size, shape or voice"
    formfield_overrides = {models.TextField: {"widget": Textarea({"rows": 2, "cols": 70})}}


class ReviewFilter(admin.SimpleListFilter):
    title = parameter_name = "review"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("waiting", "Has marks to review"), ("curated", "Edited by a curator")]

    def queryset(self, request: HttpRequest, queryset: Any) -> ComparisonQuerySet:
        pairs: ComparisonQuerySet = queryset
        if self.value() == "waiting":
            waiting = FieldMark.objects.filter(approved=False, hidden=False)
            return pairs.filter(pk__in=waiting.values("comparison"))
        return pairs.curated() if self.value() == "curated" else pairs


@admin.register(Comparison)
class ComparisonAdmin(admin.ModelAdmin[Comparison]):
    list_display = ("__str__", "first_mark", "review")
    list_filter = (ReviewFilter, "state")
    ordering = ("first__taxonomic_order", "second__taxonomic_order")
    search_fields = ("first__common_name", "second__common_name")
    search_help_text = "Type the name of one bird, or of both."
    fields = ("first", "second")
    autocomplete_fields = ("first", "second")
    inlines = (FieldMarkInline, NoteInline)
    actions = ("approve",)

    def get_queryset(self, request: HttpRequest) -> models.QuerySet[Comparison]:
        pairs = super().get_queryset(request)
        return pairs.select_related("first", "second").prefetch_related("marks")

    def get_readonly_fields(
        self, request: HttpRequest, obj: Comparison | None = None
    ) -> tuple[str, ...]:
        return ("first", "second") if obj else ()

    def has_delete_permission(self, request: HttpRequest, obj: Comparison | None = None) -> bool:
        """Not from these pages, since a site without the photos could never compute it again."""
        match = request.resolver_match
        here = bool(match and match.url_name and match.url_name.startswith("fieldmarks_"))
        return not here and super().has_delete_permission(request, obj)

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        if formset.model is FieldMark:
            for mark_form in formset.forms:
                mark_form.instance.edited |= mark_form.has_changed()
        super().save_formset(request, form, formset, change)

    @admin.display(description="First mark")
    def first_mark(self, comparison: Comparison) -> str:
        shown = (str(mark) for mark in comparison.marks.all() if not mark.hidden)
        none = "All hidden" if comparison.marks.all() else comparison.get_state_display()
        return next(shown, none)

    @admin.display(description="Approved")
    def review(self, comparison: Comparison) -> str:
        shown = [mark.approved for mark in comparison.marks.all() if not mark.hidden]
        return f"{sum(shown)} of {len(shown)}" if shown else ""

    @admin.action(description="Approve the marks of the selected pairs", permissions=["change"])
    def approve(self, request: HttpRequest, pairs: models.QuerySet[Comparison]) -> None:
        marks = FieldMark.objects.filter(comparison__in=pairs, hidden=False, approved=False)
        self.message_user(request, f"Marks approved: {marks.update(approved=True, edited=True)}.")
