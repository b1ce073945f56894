from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html

from ml_core.geometry import PARTS
from species.admin.pages import admin_page, require
from species.admin.photo_forms import PhotoForm, UploadForm
from species.models import ReferencePhoto, Species

Status = ReferencePhoto.Status


@admin.register(ReferencePhoto)
class PhotoAdmin(admin.ModelAdmin[ReferencePhoto]):
    form = PhotoForm
    list_display = ("picture", "about", "sex", "age", "plumage")
    list_editable = ("sex", "age", "plumage")
    list_filter = ("status", "split", "is_lead", "sex", "age")
    list_per_page = 50
    view_on_site = False
    search_fields = ("photographer", "source")
    search_help_text = "A species, a photographer or a collection."
    actions = ("accept", "reject", "make_lead")
    autocomplete_fields = ("species",)
    readonly_fields = ("marks",)
    fieldsets = (
        (None, {"classes": ("photo-marks",), "fields": ("marks", "box", "parts")}),
        ("The bird", {"fields": ("species", "loose_label", "sex", "age", "plumage")}),
        ("Use", {"fields": ("status", "split")}),
        ("Credit", {"fields": ("photographer", "licence", "link", "source")}),
    )

    class Media:
        js = ("admin_extras/part_editor.js",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[ReferencePhoto]:
        photos = super().get_queryset(request).select_related("species")
        return photos.defer("descriptor", "species__as_shipped")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[ReferencePhoto], search_term: str
    ) -> tuple[QuerySet[ReferencePhoto], bool]:
        credited, _ = super().get_search_results(request, queryset, search_term)
        if not search_term.strip():
            return credited, False
        return credited | queryset.filter(species__in=Species.objects.search(search_term)), False

    @admin.display(description="Photo")
    def picture(self, photo: ReferencePhoto) -> str:
        markup = '<img class="thumbnail" src="{}" alt="{}" loading="lazy">'
        return format_html(markup, photo.thumbnail_url, photo)

    @admin.display(description="Species", ordering="species")
    def about(self, photo: ReferencePhoto) -> str:
        return render_to_string("admin/species/referencephoto/about.html", {"photo": photo})

    @admin.display(description="Box and parts")
    def marks(self, photo: ReferencePhoto) -> str:
        context = {"photo": photo, "picture": photo.url(1600), "parts": PARTS}
        return render_to_string("admin/species/referencephoto/part_editor.html", context)

    @admin.action(description="Accept into the guide", permissions=["change"])
    def accept(self, request: HttpRequest, photos: QuerySet[ReferencePhoto]) -> None:
        count = photos.update(status=Status.ACCEPTED, held_because="")
        messages.success(request, f"Accepted {count} photo{pluralize(count)}.")

    @admin.action(description="Reject", permissions=["change"])
    def reject(self, request: HttpRequest, photos: QuerySet[ReferencePhoto]) -> None:
        count = photos.update(status=Status.REJECTED, is_lead=False)
        messages.success(request, f"Rejected {count} photo{pluralize(count)}.")

    @admin.action(description="Make the lead picture of its species", permissions=["change"])
    def make_lead(self, request: HttpRequest, photos: QuerySet[ReferencePhoto]) -> None:
        chosen = dict(photos.filter(status=Status.ACCEPTED).values_list("species", "pk"))
        if len(chosen) != photos.count():
            messages.error(request, "Choose one accepted photo of each species.")
            return
        with transaction.atomic():
            ReferencePhoto.objects.filter(species__in=chosen, is_lead=True).update(is_lead=False)
            ReferencePhoto.objects.filter(pk__in=chosen.values()).update(is_lead=True)
        messages.success(request, f"Changed the lead picture of {len(chosen)} species.")

    def save_model(
        self, request: HttpRequest, obj: ReferencePhoto, form: Any, change: bool
    ) -> None:
        # By value, since a browser writes 5.0 back as 5.
        changed = {name for name in form.changed_data if getattr(obj, name) != form.initial[name]}
        if "parts" in changed:
            obj.parts_labelled = obj.parts is not None
        elif "box" in changed and not obj.parts_labelled:
            obj.parts = None  # They were detected in the old box.
        if changed & {"box", "parts"}:
            obj.descriptor, obj.descriptor_version = None, ""
        if "species" in changed or obj.status != Status.ACCEPTED:
            obj.is_lead = False
        obj.save()

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        require(request, "species.add_referencephoto")
        if request.method != "POST":
            species = request.GET.get("species", "")
            form = UploadForm(initial={"species": species if species.isdecimal() else None})
        elif (form := UploadForm(request.POST, request.FILES)).is_valid():
            self._add_photos(request, **form.cleaned_data)
            chosen = {"species__id__exact": form.cleaned_data["species"].pk}
            return redirect(reverse("admin:species_referencephoto_changelist", query=chosen))
        return admin_page(
            self,
            request,
            "Upload photos",
            introduction="Ten or more photos, of different birds and poses, teach a species well. "
            "Visitors will see them, without the place or any other data from the camera.",
            form=form,
            button="Upload",
        )

    def _add_photos(self, request: HttpRequest, photos: list[Any], **fields: Any) -> None:
        from ml_core.imaging import MAX_BYTES, UnreadablePhoto
        from species.photo_store import add_photo

        added = 0
        for upload in photos:
            try:
                photo, is_new = add_photo(upload.read(MAX_BYTES + 1), **fields)
            except UnreadablePhoto as error:
                messages.error(request, f"{upload.name} was not added. {error}")
                continue
            if is_new:
                added += 1
                self.log_addition(request, photo, "Uploaded.")
            else:
                messages.warning(request, f"{upload.name} is already here, as {photo.species}.")
        if added:
            told = format_html(
                'Added {} photo{}. <a href="{}">Retrain</a> when you have added them all.',
                *(added, pluralize(added), reverse("admin:start-job", args=["train"])),
            )
            messages.success(request, told)
