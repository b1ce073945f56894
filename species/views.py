"""Serves the guide's stored photos, recordings and logo."""

import re

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import patch_cache_control
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from species.models import Recording, ReferencePhoto, SiteIdentity
from species.models.photos import PHOTO_SIZES

_DAY = 24 * 60 * 60


@require_safe
def reference_photo(request: HttpRequest, digest: str, size: int) -> HttpResponse:
    from ml_core.imaging import UnreadablePhoto
    from species.photo_store import resized

    photo = get_object_or_404(
        ReferencePhoto.objects.only("image", "digest", "status"), digest=digest
    )
    public = photo.status == ReferencePhoto.Status.ACCEPTED
    if size not in PHOTO_SIZES or not (
        public or request.user.has_perm("species.view_referencephoto")
    ):
        raise Http404
    try:
        response = HttpResponse(resized(photo, size), content_type="image/jpeg")
    except UnreadablePhoto, FileNotFoundError:
        raise Http404("The photo's file is missing or damaged.") from None
    patch_cache_control(response, max_age=_DAY, **{"public" if public else "private": True})
    return response


@require_safe
@cache_control(public=True, max_age=_DAY)
def recording(request: HttpRequest, pk: int) -> HttpResponse:
    """Honours one byte range, without which Safari will not play and no browser can seek."""
    sound = get_object_or_404(Recording, pk=pk)
    try:
        with sound.audio.open() as stored:
            span = _byte_range(request.headers.get("Range", ""), stored.size)
            if span is None:
                response = HttpResponse(stored.read(), content_type=sound.content_type)
            elif not span:
                response = HttpResponse(status=416)
                response["Content-Range"] = f"bytes */{stored.size}"
            else:
                stored.seek(span.start)
                response = HttpResponse(stored.read(len(span)), sound.content_type, 206)
                response["Content-Range"] = f"bytes {span.start}-{span.stop - 1}/{stored.size}"
    except FileNotFoundError:
        raise Http404("The recording's file is missing.") from None
    response["Accept-Ranges"] = "bytes"
    return response


@require_safe
@cache_control(public=True, max_age=_DAY)
def logo(request: HttpRequest) -> HttpResponse:
    try:
        with SiteIdentity.current().logo.open() as stored:
            return HttpResponse(stored.read(), content_type="image/png")
    except ValueError, FileNotFoundError:
        raise Http404("The site has no logo.") from None


def _byte_range(header: str, size: int) -> range | None:
    """None when the whole file is wanted, and empty when the range lies outside it."""
    match = re.fullmatch(r"bytes=([0-9]{0,18})-([0-9]{0,18})", header)
    if not match or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    return range(int(first), min(int(last) + 1, size) if last else size)
