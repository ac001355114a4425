from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.formats.choosing import TABLE
from annotation.forms import DayField
from annotation.knowledge import dumps
from annotation.knowledge.models import LabelSource
from annotation.knowledge.period import dumps_of
from annotation.projects.models import Project


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_("A table, a list of titles or redirects, N-Triples or page views. It may be packed, also as bz2."),
    )
    as_of = DayField(
        label=_("Day of the snapshot"),
        required=False,
        help_text=_("Today, if left empty. Files with the same day add to one snapshot."),
    )
    format = forms.ChoiceField(
        label=_("Format"),
        required=False,
        choices=[
            ("", _("Tell from the content")),
            (TABLE, _("A table with a header")),
            (dumps.TITLES, _("One title on each line")),
            (dumps.REDIRECTS, _("A redirect, a tab and its target")),
            (dumps.TRIPLES, _("DBpedia N-Triples")),
            (dumps.VIEWS, _("An hour of Wikimedia's page views")),
        ],
    )
    other_language = forms.CharField(
        label=_("Other language"),
        required=False,
        max_length=40,
        help_text=_("For another Wikipedia's titles, its code, such as de. Only the baseline detector reads them."),
    )


class CompareForm(forms.Form):
    earlier = DayField(label=_("Earlier snapshot"), required=False, widget=forms.Select)
    later = DayField(label=_("Later snapshot"), required=False, widget=forms.Select)
    labels = forms.ChoiceField(required=False, choices=LabelSource.choices)

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        days = [day.isoformat() for day in dumps_of(project).values_list("as_of", flat=True)]
        super().__init__(*args, **kwargs)
        self.initial = dict(zip(("later", "earlier"), days, strict=False))
        self.possible = len(days) > 1
        for name in ("earlier", "later"):
            self.fields[name].widget.choices = [(day, day) for day in days]
