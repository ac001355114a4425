from django.urls import path

from annotation.loop import views

app_name = "loop"
urlpatterns = [
    path("models/loop/", views.home, name="home"),
    path("models/bulk/", views.bulk_review, name="bulk"),
    path("models/bulk/undo/", views.undo, name="undo"),
]
