from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.corpus.tree import Tree
from modeling.tree import COARSE


@cache
def time_zones() -> list[tuple[str, str]]:
    return [("", "UTC"), *((zone, zone) for zone in sorted(available_timezones()))]


class UploadForm(forms.Form):
    what = forms.ChoiceField(
        label=_("The file holds"),
        choices=[
            ("posts", _("Posts")),
            ("entities", _("Entities")),
            ("types", _("Types")),
            ("kb", _("A knowledge base")),
        ],
    )
    file = forms.FileField(label=_("File"), help_text=_("JSON Lines or CSV, plain or gzip."))
    encoding = forms.ChoiceField(
        label=_("Encoding"),
        required=False,
        choices=[
            ("", "UTF-8"),
            ("utf-16", "UTF-16"),
            ("cp932", "Shift_JIS"),
            ("euc-jp", "EUC-JP"),
            ("cp1252", "Windows-1252"),
        ],
    )
    timezone = forms.ChoiceField(label=_("Time zone"), required=False, choices=time_zones)
    date_order = forms.ChoiceField(
        label=_("Date order"),
        required=False,
        choices=[("", _("Not set")), ("day-first", _("Day first")), ("month-first", _("Month first"))],
    )


class TypeForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    coarse = forms.ChoiceField(label=_("Coarse type"))
    description = forms.CharField(
        label=_("Description"),
        max_length=2000,
        required=False,
        help_text=_("One line on what such a thing is. It is enough for the model to start predicting the type."),
    )

    def __init__(self, tree: Tree, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names = dict.fromkeys([*(entity_type.coarse for entity_type in tree), *COARSE])
        self.fields["coarse"].choices = [(name, tree.label(name)) for name in names]  # type: ignore[attr-defined]
