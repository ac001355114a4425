from django.urls import path

from annotation.radar import views

app_name = "radar"
urlpatterns = [
    path("radar/", views.radar, name="radar"),
    path("radar/start/", views.start, name="start"),
    path("radar/filters/", views.save_filter, name="save_filter"),
    path("radar/filters/<int:saved>/delete/", views.delete_filter, name="delete_filter"),
    path("radar/feed/", views.new_feed, name="new_feed"),
]
