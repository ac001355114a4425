from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.sources.editing import SETTINGS
from annotation.sources.models import Service, Source

_WIDGETS = {
    "url": forms.TextInput({"inputmode": "url", "spellcheck": "false"}),
    "token": forms.PasswordInput({"autocomplete": "new-password"}),
}


class NewSourceForm(forms.ModelForm):
    service = forms.ChoiceField(label=_("Service"), choices=Service, initial=Service.FEED, widget=forms.RadioSelect)
    discover = forms.BooleanField(label=_("Look for new names in the stream"), initial=True, required=False)

    class Meta:
        model = Source
        fields = ["service", *SETTINGS]
        widgets = _WIDGETS


class SourceForm(forms.ModelForm):
    forget_token = forms.BooleanField(label=_("Remove the stored token"), required=False)

    class Meta:
        model = Source
        fields = SETTINGS
        widgets = _WIDGETS
        help_texts = {"token": _("Leave empty to keep the stored token, if there is one.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.token:
            del self.fields["forget_token"]

    def changes(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        if not values.pop("forget_token", False) and not values["token"]:
            del values["token"]
        return values
