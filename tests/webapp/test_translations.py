"""The Japanese catalogues cover the source, and the compiled ones are current. `make translations` renews both."""

import re
import shutil
import subprocess
from contextlib import chdir

import polib
import pytest
from django.conf import settings
from django.core.management import call_command
from django.test import override_settings

from tests.support.programs import require

CATALOGUES = "frontend/locale/ja/LC_MESSAGES"
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[.\d]*[sdrf%]|\{\w*\}|</?\w+>")
pytestmark = pytest.mark.parametrize("domain", ["django", "djangojs"])


def catalogue(domain):
    return polib.pofile(settings.BASE_DIR / CATALOGUES / f"{domain}.po")


def translations(entries):
    return {(entry.msgctxt, entry.msgid): entry.msgstr or entry.msgstr_plural[0] for entry in entries}


def test_every_string_in_the_source_is_translated(domain, tmp_path):
    require("xgettext")
    for folder in ("annotation", "frontend", "webapp"):
        shutil.copytree(
            settings.BASE_DIR / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", "locale")
        )
    with chdir(tmp_path), override_settings(LOCALE_PATHS=[tmp_path / "frontend/locale"]):
        call_command("makemessages", locale=["ja"], domain=domain, verbosity=0)
    found = {(entry.msgctxt, entry.msgid) for entry in polib.pofile(tmp_path / CATALOGUES / f"{domain}.po")}
    assert found
    # polib does not count a fuzzy entry as translated.
    assert found - translations(catalogue(domain).translated_entries()).keys() == set()


def test_translations_keep_their_placeholders(domain):
    for (_context, english), japanese in translations(catalogue(domain).translated_entries()).items():
        wanted, given = PLACEHOLDER.findall(english), PLACEHOLDER.findall(japanese)
        assert set(given) == set(wanted), english
        assert [mark for mark in given if "(" not in mark] == [mark for mark in wanted if "(" not in mark], english


def test_the_compiled_catalogue_equals_its_source(domain):
    compiled = polib.mofile(str(settings.BASE_DIR / CATALOGUES / f"{domain}.mo"))
    assert translations(compiled) == translations(catalogue(domain).translated_entries())


def test_gettext_accepts_the_catalogue(domain):
    """gettext also takes the "% i" of "5% is" for a placeholder, and `make translations` then fails."""
    command = [require("msgfmt"), "--check-format", "--output-file=-", settings.BASE_DIR / CATALOGUES / f"{domain}.po"]
    result = subprocess.run(command, capture_output=True, check=False)
    assert result.returncode == 0, result.stderr.decode()
