from io import BytesIO
from typing import Any
from uuid import uuid4

from django import forms
from django.contrib import admin
from django.core.files.base import ContentFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from species.models import SiteIdentity

_LOGO_SIZE = (768, 256)


class SiteIdentityForm(forms.ModelForm[SiteIdentity]):
    new_logo = forms.ImageField(required=False, help_text="A PNG, JPEG or WebP.")
    remove_logo = forms.BooleanField(required=False)

    class Meta:
        model = SiteIdentity
        fields = ("name",)

    def clean_new_logo(self) -> ContentFile[bytes] | None:
        """Drawn afresh as a small PNG, so that nothing else in the file is ever served."""
        from PIL import Image, ImageOps

        if not (upload := self.cleaned_data["new_logo"]):
            return None
        encoded = BytesIO()
        try:
            with Image.open(upload) as image:
                image.thumbnail((max(_LOGO_SIZE),) * 2)
                logo = ImageOps.exif_transpose(image).convert("RGBA")
        except OSError, ValueError:
            raise forms.ValidationError("The picture is damaged.") from None
        logo.thumbnail(_LOGO_SIZE)
        logo.info.clear()
        logo.save(encoded, "PNG")
        return ContentFile(encoded.getvalue(), name=f"{uuid4().hex}.png")


@admin.register(SiteIdentity)
class SiteIdentityAdmin(admin.ModelAdmin[SiteIdentity]):
    form = SiteIdentityForm
    fields = ("name", "present_logo", "new_logo", "remove_logo")
    readonly_fields = ("present_logo",)

    @admin.display(description="Logo")
    def present_logo(self, site: SiteIdentity) -> str:
        markup = '<img class="thumbnail" src="{}" alt="The logo">'
        return format_html(markup, site.logo_url) if site.logo else "None"

    def save_model(self, request: HttpRequest, obj: SiteIdentity, form: Any, change: bool) -> None:
        if form.cleaned_data["new_logo"] or form.cleaned_data["remove_logo"]:
            obj.logo.delete(save=False)
            obj.logo = form.cleaned_data["new_logo"] or ""
        obj.save()

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        site = SiteIdentity.objects.first() or SiteIdentity.objects.get_or_create(pk=1)[0]
        return redirect("admin:species_siteidentity_change", site.pk)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
