from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.corpus.tree import Tree
from annotation.forms import count_field
from annotation.labeling.kinds import KINDS
from annotation.labeling.models import Aggregation, CampaignState, Item, KindName, Preset, Purpose, Strategy

NOTE_LIMIT = 2000
GUIDELINE_LIMIT = 100_000


def _sample_field() -> forms.IntegerField:
    return count_field(_("Random sample"), minimum=1, required=False, help_text=_("Leave empty to take them all."))


class CampaignForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("Question"),
        widget=forms.RadioSelect,
        initial=KindName.EMERGING,
        choices=[
            (KindName.EMERGING, _("Emerging or not: does any post introduce the entity?")),
            (KindName.FIRST_DAY, _("First day: when does a homograph's new sense first appear?")),
            (KindName.TYPE, _("Type: which type of the tree is the entity?")),
            (KindName.POST, _("Single posts: is this one post an emerging context?")),
            (KindName.NOTABILITY, _("Notability: should the knowledge base have it? Two assessors, two rounds")),
        ],
    )
    preset = forms.ChoiceField(
        label=_("Preset"),
        widget=forms.RadioSelect,
        initial=Preset.ASSISTED,
        choices=[
            (Preset.ASSISTED, _("Assisted: three people per item, with suggestions; one in five is blind")),
            (Preset.AKASAKI, _("Akasaki 2021: three people, all blind, no majority means dropped, never trained on")),
            (Preset.SOLO, _("Solo: your answer is the verdict; one item in twenty is blind")),
        ],
    )
    name = forms.CharField(label=_("Name"), max_length=200, required=False)
    sample = _sample_field()
    seed = count_field(
        _("Seed"), initial=0, required=False, help_text=_("The same seed gives the same sample and order.")
    )
    overlap = count_field(_("Answers per item"), minimum=1, maximum=20, required=False)
    audit_percent = count_field(_("Blind audit share (%)"), maximum=100, required=False)
    aggregation = forms.ChoiceField(label=_("Verdicts by"), choices=Aggregation.choices, required=False)
    strategy = forms.ChoiceField(
        label=_("Order of the items"), choices=[("", _("As in the preset")), *Strategy.choices], required=False
    )
    adaptive = forms.BooleanField(
        label=_("Adaptive overlap: ask two people, and a third only when they differ"), required=False
    )
    posts_per_entity = count_field(_("Single posts per entity"), minimum=1, maximum=100, initial=5, required=False)
    practice = count_field(_("Practice items"), maximum=1000, required=False, help_text=_("Come first, with feedback."))
    checks = count_field(_("Hidden checks"), maximum=1000, required=False, help_text=_("Mixed in, without a sign."))

    def settings(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        percent = values.pop("audit_percent")
        return values | {"audit_share": None if percent is None else percent / 100}


class ExtendForm(forms.Form):
    add = forms.BooleanField(
        label=_("Add the entities that the campaign does not have yet"), required=False, initial=True
    )
    sample = _sample_field()
    overlap = count_field(_("Answers per item"), minimum=1, maximum=20)


class StateForm(forms.Form):
    state = forms.ChoiceField(choices=CampaignState.choices)


class GuidelineForm(forms.Form):
    text = forms.CharField(
        label=_("Guideline, in Markdown"), max_length=GUIDELINE_LIMIT, widget=forms.Textarea({"rows": 24})
    )


class RulingForm(forms.Form):
    label = forms.ChoiceField(label=_("Another verdict"), required=False)
    note = forms.CharField(label=_("Note"), required=False, max_length=NOTE_LIMIT)

    def __init__(self, item: Item, tree: Tree, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = KINDS[item.campaign.kind].choices(item, tree)
        self.fields["label"].choices = [("", _("None: drop the item")), *choices]  # type: ignore[attr-defined]


class GoldForm(forms.Form):
    purpose = forms.ChoiceField(label=_("Use as"), choices=Purpose.choices)
    label = forms.ChoiceField(label=_("Right answer"))
    note = forms.CharField(label=_("Explanation for practice"), required=False, max_length=NOTE_LIMIT)

    def __init__(self, item: Item, tree: Tree, *args: Any, **kwargs: Any) -> None:
        initial = {"purpose": item.purpose, "label": item.gold, "note": item.gold_note}
        super().__init__(*args, prefix="gold", initial=initial, **kwargs)  # type: ignore[misc]
        self.fields["label"].choices = KINDS[item.campaign.kind].choices(item, tree)  # type: ignore[attr-defined]
