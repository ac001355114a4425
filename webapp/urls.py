from django.contrib import admin
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path, re_path
from django.views.i18n import JavaScriptCatalog, set_language
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from annotation.labeling.views.campaigns import overview
from annotation.projects import accounts
from annotation.projects.api import Projects
from annotation.radar.feed import feed
from annotation.rest import unknown_route
from webapp.health import healthz

_APPS = ["projects", "jobs", "corpus", "entities", "labeling", "learning", "reports"]
_APPS += ["radar", "loop", "knowledge", "lookup", "sources", "webhooks"]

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
    path("login/", LoginView.as_view(template_name="projects/login.html"), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("language/", set_language, name="set_language"),
    path("translations.js", JavaScriptCatalog.as_view(packages=["webapp"]), name="translations"),
    path("feeds/<slug:secret>/", feed, name="radar_feed"),
    path("healthz", healthz),
    path("admin/", admin.site.urls),
]
