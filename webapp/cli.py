"""The `firstday` command."""

import os
import sys
import textwrap

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class


def _overview() -> str:
    """Django's own lists its commands among ours, and says what none of them does."""
    django.setup()
    own = {name: app for name, app in sorted(get_commands().items()) if app.startswith(("annotation", "webapp"))}
    lines = [
        textwrap.fill(f"  {name:<18} {load_command_class(app, name).help}", 100, subsequent_indent=" " * 21)
        for name, app in own.items()
    ]
    ending = "`firstday COMMAND --help` gives the options. Django's commands work too: `firstday help --commands`."
    return "\n".join(["usage: firstday COMMAND ...", "", *lines, "", ending])


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
    if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        print(_overview())
    else:
        execute_from_command_line(["firstday", *sys.argv[1:]])
