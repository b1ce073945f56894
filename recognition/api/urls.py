from django.urls import path

from recognition.api.views import IdentificationsView, IdentificationView

urlpatterns = [
    path("identifications/", IdentificationsView.as_view(), name="api-identifications"),
    path("identifications/<uuid:id>/", IdentificationView.as_view(), name="api-identification"),
]
