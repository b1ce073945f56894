from django.urls import path
from django.views.generic import TemplateView

from birdsnap.pages.views import about, comparison, guide, installing, places, search, species

urlpatterns = [
    path("", guide.home, name="home"),
    path("wheel.json", guide.wheel, name="wheel"),
    path("search/", search.search, name="search"),
    path("species/<slug:slug>/", species.species_page, name="species"),
    path("species/<slug:slug>/vs/<slug:other>/", comparison.comparison, name="compare"),
    path("compare/", comparison.choose_pair, name="choose-pair"),
    path("look-alikes/", comparison.unrelated, name="unrelated"),
    path("place/", places.choose_place, name="place"),
    path("place/set/", places.set_place, name="set-place"),
    path("place/towns.json", places.towns, name="towns"),
    path("how-it-works/", about.how_it_works, name="how-it-works"),
    path("offline/", TemplateView.as_view(template_name="pages/offline.html"), name="offline"),
    path("manifest.webmanifest", installing.manifest, name="manifest"),
    path("service-worker.js", installing.service_worker, name="service-worker"),
]
