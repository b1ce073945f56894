from django.contrib import admin
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from birdsnap.api.openapi import GeneratedOnce
from birdsnap.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("admin/", admin.site.urls),
    path("api/schema/", SpectacularAPIView.as_view(generator_class=GeneratedOnce), name="schema"),
    path("api/docs/", SpectacularSwaggerSplitView.as_view(url_name="schema"), name="api-docs"),
    path("api/v1/", include("recognition.api.urls")),
    path("api/v1/", include("birdsnap.api.urls")),
    path("", include("birdsnap.pages.urls")),
    path("", include("recognition.urls")),
    path("", include("species.urls")),
    path("", include("fieldmarks.urls")),
    path("", include("sightings.urls")),
]
