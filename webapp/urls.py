from django.contrib import admin
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path, re_path
from django.views.i18n import JavaScriptCatalog, set_language
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from annotation.labeling.views.campaigns import overview
from annotation.projects import accounts
from annotation.projects.api import Projects
from annotation.projects.passwords import ResetPassword
from annotation.radar.feed import feed
from annotation.rest import unknown_route
from webapp.monitoring.health import healthz
from webapp.monitoring.jobs import all_jobs
from webapp.monitoring.metrics import metrics

# Routes are tried in order, so the busiest come first.
_APPS = ["labeling", "projects", "jobs", "corpus", "entities", "learning", "reports"]
_APPS += ["radar", "loop", "knowledge", "lookup", "sources", "webhooks", "removal"]

project_pages = [path("", include(f"annotation.{app}.urls")) for app in _APPS]
project_api = [path("", include(f"annotation.{app}.api")) for app in [*_APPS, "exports"]]

urlpatterns = [
    path("api/v1/projects/<slug:project>/", include((project_api, "api"))),
    path("api/v1/projects/", Projects.as_view()),
    re_path("^api/v1/", unknown_route),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs/", SpectacularSwaggerSplitView.as_view(), name="api_docs"),
    path("p/<slug:project>/", overview, name="overview"),
    path("p/<slug:project>/", include(project_pages)),
    path("", accounts.start, name="start"),
    path("projects/", accounts.home, name="home"),
    path("projects/new/", accounts.new_project, name="new_project"),
    path("join/<slug:secret>/", accounts.join, name="join"),
    path("account/", accounts.account, name="account"),
    path("account/password/", accounts.change_password, name="password"),
    path("account/tokens/<int:token>/revoke/", accounts.revoke_token, name="revoke_token"),
    path("password/<uidb64>/<token>/", ResetPassword.as_view(), name="reset_password"),
    path("login/", LoginView.as_view(template_name="projects/login.html"), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("language/", set_language, name="set_language"),
    path("translations.js", JavaScriptCatalog.as_view(packages=["webapp"]), name="translations"),
    path("feeds/<slug:secret>/", feed, name="radar_feed"),
    path("healthz", healthz),
    path("metrics", metrics, name="metrics"),
    path("jobs/", all_jobs, name="all_jobs"),
    path("admin/", admin.site.urls),
]
