from functools import cached_property
from typing import Any

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html, format_html_join

from recognition.models import Review, ReviewState

_COUNT_UP_TO = 10_000


class CappedPaginator(Paginator[Review]):
    """Stops counting early, since counting a million rows is slower than showing a page."""

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.order_by().values("pk")[:_COUNT_UP_TO].count())


class StateFilter(admin.SimpleListFilter):
    title = "state"
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return ReviewState.choices

    def value(self) -> str:
        chosen = super().value()
        return chosen if chosen and chosen in ReviewState.values else ReviewState.WAITING.value

    def choices(self, changelist: Any) -> Any:
        return list(super().choices(changelist))[1:]  # Without "All".

    def queryset(self, request: HttpRequest, queryset: QuerySet[Review]) -> QuerySet[Review]:
        return queryset.filter(review=self.value())


class OfferFilter(admin.SimpleListFilter):
    title = "offer"
    parameter_name = "offered"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Offered to the guide")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Review]) -> QuerySet[Review]:
        return queryset.exclude(licence="") if self.value() else queryset


@admin.register(Review)
class ReviewAdmin(admin.ModelAdmin[Review]):
    list_display = ("photos", "owner_says", "birdsnap_said", "offered", "created")
    fields = readonly_fields = list_display
    list_display_links = None
    list_filter = (StateFilter, OfferFilter)
    list_per_page = 30
    ordering = ("-created",)
    sortable_by = ()
    actions = ("promote", "dismiss")
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def get_queryset(self, request: HttpRequest) -> QuerySet[Review]:
        referred = super().get_queryset(request).exclude(review="")
        return referred.prefetch_related("uploads", "confirmed_species")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Corrections and offered photos"})

    def lookup_allowed(self, lookup: str, value: Any, request: HttpRequest | None = None) -> bool:
        """Filtering on any field, which Django allows, would let a curator home in on a place."""
        return lookup in (StateFilter.parameter_name, OfferFilter.parameter_name)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Review | None = None) -> bool:
        return False

    def photos(self, review: Review) -> str:
        return format_html_join(
            " ",
            '<a href="{}"><img src="{}" alt="{}" height="150" loading="lazy"></a>',
            ((one.url("picture"), one.url("thumbnail"), one) for one in review.uploads.all()),
        )

    @admin.display(description="Its owner says")
    def owner_says(self, review: Review) -> str | None:
        return review.confirmed_species.common_name if review.confirmed_species else None

    @admin.display(description="Birdsnap said")
    def birdsnap_said(self, review: Review) -> str:
        first = review.first_result
        said = f"{first['common_name']} ({first['probability']:.0%})" if first else "No answer"
        return format_html('<a href="{}">{}</a>', review.get_absolute_url(), said)

    @admin.display(description="Offered under")
    def offered(self, review: Review) -> str:
        if not review.licence:
            return "Not offered"
        return ", by ".join(filter(None, (review.licence, review.photographer)))

    @admin.action(description="Add to the guide as the owner's species", permissions=["change"])
    def promote(self, request: HttpRequest, queryset: QuerySet[Review]) -> None:
        from ml_core.imaging import UnreadablePhoto
        from recognition.promotion import promote

        added = refused = 0
        for review in queryset:
            try:
                if promote(review):
                    added += 1
                else:
                    refused += 1
            except UnreadablePhoto as error:
                self.message_user(request, f"{review}: {error}", messages.ERROR)
        if added:
            self.message_user(request, f"Added {added}. The next training will learn from them.")
        if refused:
            reason = "only a photo that its owner has named and offered can be added"
            self.message_user(request, f"Left out {refused}: {reason}.", messages.WARNING)

    @admin.action(description="Dismiss", permissions=["change"])
    def dismiss(self, request: HttpRequest, queryset: QuerySet[Review]) -> None:
        count = queryset.filter(review=ReviewState.WAITING).update(review=ReviewState.DISMISSED)
        self.message_user(request, f"Dismissed {count}.")
