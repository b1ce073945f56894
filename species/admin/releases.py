from typing import TYPE_CHECKING, Any

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path

from species.admin.pages import admin_page, require
from species.coverage import coverage
from species.models import Release
from species.signals import job_requested

if TYPE_CHECKING:
    import ml_core.release

_SPECIES_A_PAGE = 100


@admin.register(Release)
class ReleaseAdmin(admin.ModelAdmin[Release]):
    """Releases are made by training, so there are only two pages: their list, and coverage."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("", view(self.changelist_view), name="species_release_changelist"),
            path("coverage/", view(self.coverage_view), name="coverage"),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        require(request, "species.view_release")
        if request.method == "POST":
            require(request, "species.change_release")
            _activate(request, get_object_or_404(Release, identifier=request.POST.get("release")))
            return redirect(request.path)
        active = _active(request)
        return admin_page(
            self,
            request,
            "Releases",
            "admin/species/release/list.html",
            releases=Release.objects.all(),
            active=active and active.id,
        )

    def coverage_view(self, request: HttpRequest) -> HttpResponse:
        require(request, "species.view_species")
        if _active(request) is None:
            return redirect("admin:species_release_changelist")
        page = Paginator(coverage(), _SPECIES_A_PAGE).get_page(request.GET.get("page"))
        return admin_page(
            self, request, "Coverage", "admin/species/release/coverage.html", page=page
        )


def _active(request: HttpRequest) -> ml_core.release.Release | None:
    """None if it is damaged, which is just when these pages are needed."""
    from ml_core.release import DamagedRelease
    from species.releases import active_release

    try:
        return active_release()
    except DamagedRelease as error:
        messages.error(request, str(error))
        return None


def _activate(request: HttpRequest, release: Release) -> None:
    """The recogniser switches at once. Look-alikes and today's ranges catch up in a job."""
    from ml_core.release import DamagedRelease
    from species.releases import activate

    try:
        activate(release.identifier)
    except DamagedRelease as error:
        messages.error(request, str(error))
    else:
        job_requested.send(None, kind="follow", user=request.user)
        messages.success(request, f"Birds are now named by release {release}.")
