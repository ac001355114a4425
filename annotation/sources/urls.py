from django.urls import path

from annotation.sources import views

app_name = "sources"
urlpatterns = [
    path("sources/", views.home, name="home"),
    path("sources/<int:source>/", views.edit, name="edit"),
    path("sources/<int:source>/poll/", views.switch, {"active": True}, name="poll"),
    path("sources/<int:source>/pause/", views.switch, {"active": False}, name="pause"),
    path("sources/<int:source>/remove/", views.remove, name="remove"),
]
