from django.urls import include, path

from fieldmarks.views import similarity_matrix

urlpatterns = [
    path("similarity/<slug:kind>.png", similarity_matrix, name="similarity-matrix"),
    path("", include("fieldmarks.plates.urls")),
]
