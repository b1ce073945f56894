from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from species.admin.pages import admin_page, require, species_field
from species.membership import MembershipError, add_species, merge_species, remove_species
from species.models import OtherName, Recording, ReferencePhoto, Species
from species.search import NameIndex, Searchable
from species.taxonomy import Taxon, taxonomy

_MOST_TAXA_SHOWN = 40


class OtherNameInline(admin.TabularInline[OtherName, Species]):
    model = OtherName
    fields = ("name", "kind")
    extra = 0


class RecordingInline(admin.TabularInline[Recording, Species]):
    model = Recording
    fields = ("kind", "recordist", "licence", "position")
    extra = 0
    show_change_link = True

    def has_add_permission(self, request: HttpRequest, obj: Species | None = None) -> bool:
        return False


class MergeForm(forms.Form):
    into = species_field(label="Merge into")


@admin.register(Species)
class SpeciesAdmin(admin.ModelAdmin[Species]):
    list_display = ("common_name", "scientific_name", "family_common", "banding_code", "photos")
    list_filter = ("sets", "sensitive", "order")
    search_fields = ("common_name",)
    search_help_text = "Any name or code, old or new."
    readonly_fields = ("code",)
    inlines = (OtherNameInline, RecordingInline)
    fieldsets = (
        (
            None,
            {
                "description": "Rename freely: the old name and address go on working.",
                "fields": ("common_name", "scientific_name", "banding_code", "code", "sensitive"),
            },
        ),
        (
            "Description",
            {
                "fields": (
                    "description",
                    "description_credit",
                    "description_licence",
                    "description_link",
                )
            },
        ),
        (
            "Classification",
            {
                "classes": ("collapse",),
                "fields": ("order", "family", "family_common", "subfamily", "taxonomic_order"),
            },
        ),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Species]:
        own = ReferencePhoto.objects.accepted().filter(species=OuterRef("pk")).values("species")
        count = Subquery(own.annotate(count=Count("pk")).values("count"))
        return super().get_queryset(request).annotate(photo_count=Coalesce(count, 0))

    def get_search_results(
        self, request: HttpRequest, queryset: Any, search_term: str
    ) -> tuple[QuerySet[Species], bool]:
        return queryset.search(search_term), False

    @admin.display(description="Photos here", ordering="photo_count")
    def photos(self, species: Any) -> str:
        address = reverse(
            "admin:species_referencephoto_changelist", query={"species__id__exact": species.pk}
        )
        return format_html('<a href="{}">{}</a>', address, species.photo_count)

    def delete_model(self, request: HttpRequest, obj: Species) -> None:
        remove_species([obj.code])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Species]) -> None:
        remove_species(list(queryset.values_list("code", flat=True)))

    def get_urls(self) -> list[URLPattern]:
        merge = self.admin_site.admin_view(self.merge_view)
        return [path("<int:pk>/merge/", merge, name="merge-species"), *super().get_urls()]

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """Species come from the eBird taxonomy, so that sightings and other sites agree on them."""
        require(request, "species.add_species")
        if taxon := taxonomy().species.get(request.POST.get("code", "")):
            try:
                species = add_species(taxon)
            except MembershipError as error:
                messages.error(request, str(error))
            else:
                self.log_addition(request, species, "Added from the eBird taxonomy.")
                messages.success(request, f"{species} is now in the guide. Next, add its photos.")
                upload = reverse("admin:species_referencephoto_add", query={"species": species.pk})
                return redirect(upload)
        query = request.GET.get("q", "")
        found = _search_taxonomy(query)
        taxa = found[:_MOST_TAXA_SHOWN]
        here = Species.objects.in_bulk([taxon.code for taxon in taxa], field_name="code")
        return admin_page(
            self,
            request,
            "Add a species",
            "admin/species/species/add.html",
            query=query,
            more=len(found) - len(taxa),
            matches=[(taxon, here.get(taxon.code)) for taxon in taxa],
        )

    def merge_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        require(request, "species.change_species", "species.delete_species")
        old = get_object_or_404(Species, pk=pk)
        form = MergeForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            new = form.cleaned_data["into"]
            try:
                merge_species(old, new)
            except MembershipError as error:
                form.add_error("into", str(error))
            else:
                self.log_change(request, new, f"Merged {old} into it.")
                messages.success(request, f"{old} is now part of {new}. Retrain to finish.")
                return redirect("admin:species_species_change", new.pk)
        return admin_page(
            self,
            request,
            f"Merge {old} into another species",
            introduction=f"{old} leaves the guide. Its photos, recordings, names, address and "
            "earlier answers pass to the species that you choose. This cannot be undone.",
            form=form,
            button="Merge",
        )


def _search_taxonomy(query: str) -> list[Taxon]:
    taxa = list(taxonomy().species.values())
    names = []
    for index, taxon in enumerate(taxa):
        names += [Searchable(index, taxon.common_name), Searchable(index, taxon.scientific_name)]
        names.append(Searchable(index, taxon.code, is_code=True))
    return [taxa[index] for index in NameIndex(names).rank(query)]
