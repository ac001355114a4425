from django.urls import path

from annotation.lookup import views

app_name = "lookup"
urlpatterns = [path("wikipedia/", views.home, name="home")]
