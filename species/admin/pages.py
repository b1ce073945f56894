"""What the admin's own pages share."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.admin.widgets import AutocompleteSelect, AutocompleteSelectMultiple
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest
from django.template.response import TemplateResponse

from species.models import ReferencePhoto, Species, SpeciesSet


def require(request: HttpRequest, *permissions: str) -> None:
    if not request.user.has_perms(permissions):
        raise PermissionDenied


def admin_page(
    model_admin: admin.ModelAdmin[Any],
    request: HttpRequest,
    title: str,
    template: str = "admin/form_page.html",
    **context: Any,
) -> TemplateResponse:
    """A page in the admin's frame. The default shows ``introduction``, ``form`` and ``button``."""
    frame = model_admin.admin_site.each_context(request)
    return TemplateResponse(
        request, template, {**frame, "opts": model_admin.opts, "title": title, **context}
    )


def species_field(**options: Any) -> forms.ModelChoiceField[Species]:
    widget = AutocompleteSelect(ReferencePhoto.species.field, admin.site)
    return forms.ModelChoiceField(Species.objects.all(), widget=widget, **options)


def many_species_field(**options: Any) -> forms.ModelMultipleChoiceField[Species]:
    widget = AutocompleteSelectMultiple(SpeciesSet.species.field, admin.site)
    return forms.ModelMultipleChoiceField(Species.objects.all(), widget=widget, **options)


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True

    class Media:
        js = ("admin_extras/file_limit.js",)


class ManyFilesField(forms.FileField):
    widget = ManyFilesInput

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"data-most-files": settings.DATA_UPLOAD_MAX_NUMBER_FILES}

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile[bytes]]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None]]
