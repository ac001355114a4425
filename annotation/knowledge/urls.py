from django.urls import path

from annotation.knowledge import views

app_name = "knowledge"
urlpatterns = [
    path("knowledge/", views.home, name="home"),
    path("knowledge/compare/", views.compare, name="compare"),
    path("knowledge/<int:snapshot>/delete/", views.delete, name="delete"),
]
