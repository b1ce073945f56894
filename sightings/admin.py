from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from sightings.models import ExpertRange, Source
from species.signals import job_requested

MOST_GEOJSON_MEGABYTES = 100


class RebuildsRanges(admin.ModelAdmin[Any]):
    """Every change starts a job that makes the ranges follow it."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if set(form.changed_data) - {"name"}:
            self._rebuild(request)

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        super().delete_model(request, obj)
        self._rebuild(request)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        super().delete_queryset(request, queryset)
        self._rebuild(request)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every patch of counts, and every species in scope."""
        return [str(each) for each in objs], {self.opts.verbose_name_plural: len(objs)}, set(), []

    def _rebuild(self, request: HttpRequest) -> None:
        job_requested.send(None, kind="ranges", user=request.user)
        self.message_user(request, "The ranges are being rebuilt, which takes a minute or two.")


@admin.register(Source)
class SourceAdmin(RebuildsRanges):
    change_list_template = "sightings/source_list.html"
    list_display = ("name", "layout", "kind", "sightings", "imported")
    fields = ("name", "credit", "kind", "scope", "layout", "imported", "sightings", "left_out")
    readonly_fields = ("layout", "imported", "sightings", "left_out")
    filter_horizontal = ("scope",)
    search_fields = ("name", "credit")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    @admin.display(ordering="accepted")
    def sightings(self, source: Source) -> str:
        return f"{source.accepted:,}"

    @admin.display(description="Rows left out")
    def left_out(self, source: Source) -> str:
        counts = ((f"{count:,}", reason) for reason, count in source.skipped.items())
        return format_html_join("", "{}: {}<br>", counts) or "None"


class ExpertRangeForm(forms.ModelForm[ExpertRange]):
    geojson = forms.FileField(
        label="GeoJSON file",
        help_text="Polygons whose “season” is breeding, winter, migration or resident. BirdLife's "
        "“seasonal” codes work too. A polygon with neither is taken as year-round.",
    )

    class Meta:
        model = ExpertRange
        fields = ("species", "geojson", "credit")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["geojson"].required = self.instance.pk is None

    def clean_geojson(self) -> Any:
        from sightings.geojson import read_range  # OpenCV is too heavy to load with every page.

        if upload := self.cleaned_data["geojson"]:
            if upload.size > MOST_GEOJSON_MEGABYTES * 2**20:
                raise ValidationError(f"Simplify the file to under {MOST_GEOJSON_MEGABYTES} MB.")
            self.instance.kinds = read_range(upload.read())
        return upload


@admin.register(ExpertRange)
class ExpertRangeAdmin(RebuildsRanges):
    form = ExpertRangeForm
    list_display = ("species", "credit")
    list_select_related = ("species",)
    autocomplete_fields = ("species",)
    search_fields = ("species__common_name", "credit")

    def view_on_site(self, expert: ExpertRange) -> str:
        return expert.species.get_absolute_url()
