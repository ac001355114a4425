from collections.abc import Callable, Iterator
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from annotation.corpus.tree import tree_of
from annotation.forms import DayField, count_field
from annotation.labeling.kinds import KINDS
from annotation.labeling.models import Campaign, Outcome
from annotation.projects.models import User
from annotation.reports.page import distance_text, guideline_text
from annotation.reports.wording import ARMS, LEFT_OUT


class _Labels(forms.Field):
    widget = forms.MultipleHiddenInput


class SelectionForm(forms.Form):
    """The query string that names a cell of the report. An item must fit every part."""

    label = _Labels(required=False)
    coarse = forms.BooleanField(required=False)
    annotator = forms.TypedMultipleChoiceField(coerce=int, required=False)
    without = forms.TypedChoiceField(coerce=int, required=False)
    arm = forms.ChoiceField(choices=ARMS, required=False)
    proposed = forms.BooleanField(required=False)
    unpicked = forms.BooleanField(required=False)
    since = DayField(required=False)
    until = DayField(required=False)
    guideline = count_field("", required=False)
    apart = count_field("", required=False)
    apart_to = count_field("", required=False)
    split = forms.BooleanField(required=False)
    outcome = forms.ChoiceField(choices=Outcome.choices, required=False)
    left_out = forms.ChoiceField(choices=LEFT_OUT, required=False)

    def __init__(self, query: QueryDict, campaign: Campaign) -> None:
        super().__init__(query)
        self.campaign = campaign
        people = User.objects.filter(pk__in=campaign.assignments.values("user"))
        self.names = dict(people.values_list("pk", "username"))
        for field in ("annotator", "without"):
            self.fields[field].choices = self.names  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        if self.data.keys() - self.fields.keys() - {"page"}:
            raise forms.ValidationError("Unknown parameter.")
        # A guideline version or a distance of 0 means something, and 0 equals False.
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if value is not False and value not in (None, "", [])
        }

    def describe(self) -> Iterator[Any]:
        wanted, tree = self.cleaned_data, tree_of(self.campaign.project)
        for label in wanted.get("label", ()):
            yield _("Someone answered “%s”") % KINDS[self.campaign.kind].label_text(label, tree)
        yield from (_("Annotator: %s") % self.names[user] for user in wanted.get("annotator", ()))
        describers: dict[str, Callable[[Any], Any]] = {
            "without": lambda user: _("Two or more answers without %s") % self.names[user],
            "arm": ARMS.get,
            "proposed": lambda _on: _("The model had a proposal"),
            "unpicked": lambda _on: _("Drawn at random"),
            "since": lambda day: _("Last answered on or after %s") % day,
            "until": lambda day: _("Last answered on or before %s") % day,
            "guideline": guideline_text,
            "apart": lambda low: distance_text(low, wanted.get("apart_to")),
            "split": lambda _on: _("The answers differ"),
            "outcome": lambda outcome: Outcome(outcome).label,
            "left_out": LEFT_OUT.get,
        }
        yield from (describe(wanted[name]) for name, describe in describers.items() if name in wanted)
