from typing import Any

from django.apps import apps
from django.contrib import admin, messages
from django.db.models.signals import post_migrate
from django.dispatch import receiver
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.text import Truncator

from birdsnap.curation import jobs
from birdsnap.curation.curators import grant_curators
from birdsnap.curation.job_forms import FORMS
from birdsnap.models import Job
from species.admin.pages import admin_page, require
from species.signals import job_requested

admin.site.index_title = "Look after the guide"
admin.site.enable_nav_sidebar = False  # Photos and their labels need the width.
post_migrate.connect(grant_curators, sender=apps.get_app_config("birdsnap"))


@receiver(job_requested)
def _start_requested_job(kind: str, user: Any = None, **_: Any) -> Job:
    return jobs.start(kind, user)


@admin.register(Job)
class JobAdmin(admin.ModelAdmin[Job]):
    list_display = ("kind", "status", "summary", "requested_by", "created")
    list_filter = ("kind", "state")
    list_select_related = ("requested_by",)
    actions = None

    @admin.display(description="State", ordering="state")
    def status(self, job: Job) -> str:
        return format_html('<span class="badge {}">{}</span>', job.state, job.get_state_display())

    @admin.display(description="Progress or result")
    def summary(self, job: Job) -> str:
        if job.state == Job.State.RUNNING and (step := jobs.step_of(job)):
            return f"{step.stage}: {step.done:,} of {step.total:,}"
        return Truncator((job.error or job.report).partition("\n")[0]).chars(100)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        start = self.admin_site.admin_view(self.start_view)
        return [path("start/<slug:kind>/", start, name="start-job"), *super().get_urls()]

    def start_view(self, request: HttpRequest, kind: str) -> HttpResponse:
        require(request, "birdsnap.add_job")
        if kind not in FORMS:
            raise Http404
        if request.method != "POST":
            species = [pk for pk in request.GET.getlist("species") if pk.isdecimal()]
            form = FORMS[kind](initial={"species": species})
        elif (form := FORMS[kind](request.POST, request.FILES)).is_valid():
            return redirect(jobs.start(kind, request.user, **form.options()))
        return admin_page(
            self,
            request,
            str(Job.Kind(kind).label),
            introduction=form.introduction,
            form=form,
            button=form.button,
        )

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        require(request, "birdsnap.view_job")
        job = self.get_object(request, object_id)
        if job is None:
            raise Http404
        if request.method == "POST":
            require(request, "birdsnap.add_job")
            jobs.stop(job)
            messages.info(request, "The job stops at its next step.")
            return redirect(job)
        step = jobs.step_of(job)
        return admin_page(
            self, request, str(job), "admin/birdsnap/job/job.html", job=job, step=step
        )
