from django.urls import path

from fieldmarks.views import plate_image, similarity_matrix

urlpatterns = [
    path("plates/<slug:digest>.webp", plate_image, name="plate"),
    path("similarity/<slug:kind>.png", similarity_matrix, name="similarity-matrix"),
]
