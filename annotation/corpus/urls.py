from django.urls import path

from annotation.corpus import views

app_name = "corpus"
urlpatterns = [path("data/", views.data, name="data"), path("types/", views.types, name="types")]
