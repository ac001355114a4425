from django.urls import path

from annotation.webhooks import views

app_name = "webhooks"
urlpatterns = [
    path("webhooks/", views.home, name="home"),
    path("webhooks/<int:webhook>/", views.detail, name="webhook"),
    path("webhooks/<int:webhook>/test/", views.send_test, name="test"),
    path("webhooks/<int:webhook>/remove/", views.remove, name="remove"),
    path("webhooks/<int:webhook>/deliveries/<int:delivery>/retry/", views.send_again, name="retry"),
]
