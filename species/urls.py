from django.urls import path

from species import views

urlpatterns = [
    path("photos/<slug:digest>/<int:size>.jpg", views.reference_photo, name="reference-photo"),
    path("recordings/<int:pk>/", views.recording, name="recording"),
    path("logo.png", views.logo, name="site-logo"),
]
