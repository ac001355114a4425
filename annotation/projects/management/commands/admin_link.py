from typing import Any

from annotation.commands import FirstdayCommand, address_of
from annotation.errors import RefusalError
from annotation.projects.invitations import first_admin_link


class Command(FirstdayCommand):
    help = "Print a link that creates the first admin. `up` does this itself."

    def handle(self, *args: Any, **options: Any) -> None:
        if (link := first_admin_link()) is None:
            raise RefusalError("There is an admin already. `firstday reset_password USERNAME` lets them in again.")
        self.stdout.write(address_of(link))
