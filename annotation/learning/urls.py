from django.urls import path

from annotation.learning import views

app_name = "learning"
urlpatterns = [
    path("models/", views.models, name="models"),
    path("models/analyze/", views.analyze, name="analyze"),
    path("models/train/", views.train, name="train"),
    path("models/<int:version>/promote/", views.promote, name="promote"),
    path("models/supervision/", views.supervision, name="supervision"),
    path("models/test-set/", views.draw, name="draw"),
]
