"""What a browser needs to install the site as an app and to open it offline."""

import json

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from species.models import SiteIdentity

PAPER = "#f8f3e8"
NEVER_KEPT = (
    "/admin/",
    "/api/v1/identifications/",
    "/healthz",
    "/identifications/",
    "/identify/",
    "/place/",
    "/recordings/",
)


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    description = {
        "name": SiteIdentity.current().name,
        "description": "A field guide that names the bird in a photo and shows why.",
        "start_url": reverse("home"),
        "display": "standalone",
        "background_color": PAPER,
        "theme_color": PAPER,
        "icons": [
            {
                "src": static(f"icons/app-{side}.png"),
                "sizes": f"{side}x{side}",
                "type": "image/png",
                "purpose": "any maskable",
            }
            for side in (192, 512)
        ],
        "shortcuts": [{"name": "Identify a photo", "url": reverse("identify")}],
    }
    return JsonResponse(description, content_type="application/manifest+json")


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Served from the root, since a service worker looks after only what lies below it."""
    folder = settings.ASSETS_DIR / "static"
    files = sorted(
        static(path.relative_to(folder).as_posix())
        for pattern in ("css/*.css", "js/*.js", "js/wheel/*.js", "icons/*.svg")
        for path in folder.glob(pattern)
    )
    site = {
        "shell": [reverse("home"), reverse("wheel"), reverse("offline"), *files],
        "offline": reverse("offline"),
        "placeholder": static("icons/no-picture.svg"),
        "setPlace": reverse("set-place"),
        "private": NEVER_KEPT,
    }
    worker = json.dumps(static("js/service-worker.js"))
    script = f"const SITE = {json.dumps(site)};\nimportScripts({worker});\n"
    return HttpResponse(script, content_type="text/javascript")
