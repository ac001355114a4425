from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.webhooks.models import EventName


class NewWebhookForm(forms.Form):
    url = forms.CharField(label=_("Address"), max_length=2000, widget=forms.URLInput)
    events = forms.MultipleChoiceField(
        label=_("Events"), choices=EventName.choices, initial=EventName.values, widget=forms.CheckboxSelectMultiple
    )


class WebhookForm(NewWebhookForm):
    active = forms.BooleanField(
        label=_("Active"), required=False, help_text=_("Events during a pause are not sent afterwards.")
    )
