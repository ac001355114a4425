from django.urls import path

from annotation.corpus import views

app_name = "corpus"
urlpatterns = [
    path("data/", views.data, name="data"),
    path("data/preview/", views.preview_upload, name="preview"),
    path("imports/<int:job>/undo/", views.undo, name="undo"),
    path("types/", views.types, name="types"),
]
