from django.urls import path

from annotation.removal import views

app_name = "removal"
urlpatterns = [path("data/remove/", views.remove, name="remove")]
