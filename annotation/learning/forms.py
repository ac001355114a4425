from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.forms import DayField, DayInput, count_field, valid_data
from annotation.learning.distant.settings import SETTINGS
from annotation.learning.models import Supervision


class TrainForm(forms.Form):
    seed = count_field(_("Seed"), initial=0)


class SupervisionForm(forms.ModelForm):
    class Meta:
        model = Supervision
        fields = SETTINGS
        widgets = {"start": DayInput, "end": DayInput}


class DrawForm(forms.Form):
    start = DayField(label=_("Titles created from"))
    end = DayField(label=_("Titles created until"))
    min_posts = count_field(_("A name needs more posts than this in the period"), initial=100)
    quota = count_field(_("Entities per coarse type, after cleaning"), minimum=1, maximum=10_000, initial=200)
    seed = count_field(_("Seed"), initial=0)
    homographs = forms.BooleanField(label=_("Draw homographs, and ask for their first days"), required=False)

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["start"] > self.cleaned_data["end"]:
            self.add_error("end", _("The period ends before it starts."))

    @classmethod
    def params_for(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """For the API and the command, where what is left out takes the form's initial value."""
        form = cls({name: field.initial for name, field in cls.base_fields.items()} | dict(given))
        valid_data(form)
        return form.job_params()

    def job_params(self) -> dict[str, Any]:
        return self.cleaned_data | {name: self.cleaned_data[name].isoformat() for name in ("start", "end")}
