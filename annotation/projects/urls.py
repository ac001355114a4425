from django.urls import path

from annotation.projects import views

app_name = "projects"
urlpatterns = [
    path("team/", views.team, name="team"),
    path("team/<int:teammate>/", views.edit_member, name="member"),
    path("team/<int:teammate>/password-link/", views.password_link, name="password_link"),
    path("invitations/<int:invitation>/revoke/", views.revoke_invitation, name="revoke"),
    path("settings/", views.settings, name="settings"),
    path("activity/", views.activity, name="activity"),
]
