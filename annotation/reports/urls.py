from django.urls import path

from annotation.reports import views

app_name = "reports"
urlpatterns = [
    path("campaigns/<int:campaign>/report/", views.report, name="report"),
    path("campaigns/<int:campaign>/report/items/", views.items, name="items"),
    path("campaigns/<int:campaign>/report.<slug:extension>", views.report_file, name="download"),
]
