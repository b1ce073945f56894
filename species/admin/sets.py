from django.contrib import admin

from species.models import SpeciesSet


@admin.register(SpeciesSet)
class SpeciesSetAdmin(admin.ModelAdmin[SpeciesSet]):
    list_display = ("name", "size", "position")
    filter_horizontal = ("species",)
    prepopulated_fields = {"slug": ("name",)}

    @admin.display(description="Species")
    def size(self, species_set: SpeciesSet) -> int:
        return species_set.species.count()
