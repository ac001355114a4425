"""Who is behind a session."""

from django.contrib.auth.backends import ModelBackend
from django.db.models import QuerySet

from annotation.prepared import prepared
from annotation.projects.models import User

BACKEND = f"{__name__}.Backend"


@prepared
def _active_user(key: int) -> QuerySet[User]:
    return User.objects.filter(pk=key, is_active=True)


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next(iter(_active_user(user_id)), None)
