"""The operators' admin site. What Firstday derives, or keeps as a record, can be read here but not edited."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.http import HttpRequest

from annotation.corpus.models import Entity, Post
from annotation.jobs.models import Job
from annotation.labeling.models import Answer, Campaign, Item, Ruling
from annotation.learning.models import ModelVersion
from annotation.projects.models import ApiToken, Event, Invitation, Member, Project, User

admin.site.site_header = admin.site.site_title = "Firstday"
admin.site.register(User, UserAdmin)
admin.site.register(Member, list_display=["user", "project", "role", "active"], list_filter=["project", "role"])


@admin.register(Project)
class ProjectAdmin(admin.ModelAdmin):
    list_display = ["slug", "name", "language", "created_at"]
    # Changing it moves every burst, which the project's own settings page sees to.
    readonly_fields = ["burst_posts"]

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """A project takes all its rows with it, and they are too many to list."""
        return [f"{project}, with all its posts, entities and answers" for project in objs], {}, set(), []


class RevokeOnly(admin.ModelAdmin):
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnly(RevokeOnly):
    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


admin.site.register(ApiToken, RevokeOnly, list_display=["name", "user", "created_at"])
admin.site.register(Invitation, RevokeOnly, list_display=["id", "project", "role", "note", "expires_at"])
admin.site.register(Event, ReadOnly, list_display=["created_at", "project", "user", "action", "subject"])
admin.site.register(Job, ReadOnly, list_display=["id", "project", "kind", "state", "attempts"], list_filter=["state"])
admin.site.register(
    Post, ReadOnly, list_display=["source_id", "project", "created_at", "text"], list_filter=["project"]
)
admin.site.register(Entity, ReadOnly, list_display=["name", "project", "post_count"], search_fields=["search"])
admin.site.register(Campaign, ReadOnly, list_display=["name", "project", "kind", "state"])
admin.site.register(Item, ReadOnly, list_display=["id", "campaign", "entity", "outcome"], list_filter=["campaign"])
admin.site.register(Answer, ReadOnly, list_display=["item", "user", "revision", "move", "label", "created_at"])
admin.site.register(Ruling, ReadOnly, list_display=["item", "user", "label", "created_at"])
admin.site.register(ModelVersion, ReadOnly, list_display=["number", "project", "family", "active", "created_at"])
