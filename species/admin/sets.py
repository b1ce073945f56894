from typing import Any

from django.contrib import admin
from django.contrib.admin.widgets import FilteredSelectMultiple
from django.forms.utils import flatatt
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from species.models import Species, SpeciesSet


class SpeciesChooser(FilteredSelectMultiple):
    """Django renders two templates for each option, which is slow by the thousand."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        widget = self.get_context(name, value, attrs)["widget"]
        options = (
            (option["value"], " selected" if option["selected"] else "", option["label"])
            for _, group, _ in widget["optgroups"]
            for option in group
        )
        return format_html(
            '<select name="{}"{}>{}</select>',
            name,
            flatatt(widget["attrs"]),
            format_html_join("", '<option value="{}"{}>{}</option>', options),
        )


@admin.register(SpeciesSet)
class SpeciesSetAdmin(admin.ModelAdmin[SpeciesSet]):
    list_display = ("name", "size", "position")
    prepopulated_fields = {"slug": ("name",)}

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        chooser = SpeciesChooser("species", is_stacked=False)
        names = Species.objects.only("common_name")
        return super().formfield_for_manytomany(db_field, request, widget=chooser, queryset=names)

    @admin.display(description="Species")
    def size(self, species_set: SpeciesSet) -> int:
        return species_set.species.count()
