from django.urls import path, re_path

from birdsnap.api import views

urlpatterns = [
    path("species/", views.SpeciesList.as_view(), name="species-list"),
    path("species/<slug:code>/", views.SpeciesDetail.as_view(), name="species-detail"),
    path("species/<slug:code>/season/", views.SpeciesSeason.as_view(), name="species-season"),
    path("species/<slug:code>/vs/<slug:other>/", views.SpeciesPair.as_view(), name="species-pair"),
    re_path(r"^[\s\S]*/$", views.unknown_address),
]
