from django.urls import path

from sightings import views

urlpatterns = [
    path("ranges/place/", views.place, name="range-place"),
    path("ranges/<slug:code>/year/", views.year, name="range-year"),
    path("ranges/<slug:code>/<slug:version>/weeks.gz", views.weeks, name="range-weeks"),
    path(
        "ranges/<slug:code>/<slug:version>/<slug:theme>/<int:number>.png",
        views.week,
        name="range-week",
    ),
]
