from django.urls import path

from annotation.entities import views

app_name = "entities"
urlpatterns = [
    path("entities/", views.entities, name="list"),
    path("entities/new/", views.add, name="add"),
    path("entities/<int:entity>/", views.entity, name="entity"),
    path("entities/<int:entity>/edit/", views.edit, name="edit"),
    path("entities/<int:entity>/merge/", views.merge, name="merge"),
    path("entities/<int:entity>/split/", views.split, name="split"),
]
