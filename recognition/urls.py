from django.urls import path

from recognition import views

urlpatterns = [
    path("identify/", views.identify, name="identify"),
    path("identifications/", views.own_identifications, name="identifications"),
    path("identifications/<uuid:id>/", views.identification, name="identification"),
    path("identifications/<uuid:id>/delete/", views.delete, name="identification-delete"),
    path(
        "identifications/<uuid:id>/<int:position>/<slug:size>.jpg",
        views.photo,
        name="identification-photo",
    ),
]
