from argparse import ArgumentParser
from typing import Any

from annotation.commands import FirstdayCommand, address_of
from annotation.errors import RefusalError
from annotation.projects.models import User
from annotation.projects.passwords import reset_link


class Command(FirstdayCommand):
    help = "Print a link at which someone chooses a new password. It works once, for a day."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        user = User.objects.filter(username=username).first()
        if user is None:
            raise RefusalError(f"There is no account {username!r}.")
        self.stdout.write(address_of(reset_link(user)))
