from django import forms
from django.contrib import admin
from django.db import models
from django.utils.html import format_html

from species.models import Recording


@admin.register(Recording)
class RecordingAdmin(admin.ModelAdmin[Recording]):
    list_display = ("species", "kind", "listen", "recordist", "licence")
    list_select_related = ("species",)
    search_fields = ("species__common_name", "recordist")
    autocomplete_fields = ("species",)
    readonly_fields = ("listen",)
    fields = (
        *("species", "audio", "listen", "kind", "position"),
        *("recordist", "licence", "link", "source"),
    )
    formfield_overrides = {models.FileField: {"widget": forms.FileInput}}  # Files have no URL.
    view_on_site = False

    @admin.display(description="Listen")
    def listen(self, recording: Recording) -> str:
        if not recording.pk:
            return "Save it first."
        player = '<audio controls preload="none" src="{}"></audio>'
        return format_html(player, recording.get_absolute_url())
