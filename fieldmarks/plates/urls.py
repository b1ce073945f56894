from django.urls import path

from fieldmarks.plates.views import plate_image

urlpatterns = [path("plates/<slug:digest>.webp", plate_image, name="plate")]
