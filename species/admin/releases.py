from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path

from species.admin.pages import admin_page, require
from species.coverage import coverage
from species.models import Release

_SPECIES_A_PAGE = 100


@admin.register(Release)
class ReleaseAdmin(admin.ModelAdmin[Release]):
    """Releases are made by training, so there are only two pages: their list, and coverage."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Release | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Release | None = None) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.coverage_view)
        return [path("coverage/", view, name="coverage"), *super().get_urls()]

    def coverage_view(self, request: HttpRequest) -> HttpResponse:
        require(request, "species.view_species")
        from ml_core.release import DamagedRelease

        try:
            page = Paginator(coverage(), _SPECIES_A_PAGE).get_page(request.GET.get("page"))
        except DamagedRelease as error:
            messages.error(request, str(error))
            return redirect("admin:species_release_changelist")
        return admin_page(
            self, request, "Coverage", "admin/species/release/coverage.html", page=page
        )
