from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.corpus.models import NAME_LIMIT, Entity
from annotation.corpus.tree import Tree
from annotation.forms import DayField
from modeling.text import fold


class LinesField(forms.CharField):
    def prepare_value(self, value: Any) -> str:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return super().clean(value).splitlines()


class EntityForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=NAME_LIMIT)
    aliases = LinesField(
        label=_("Aliases"), required=False, widget=forms.Textarea({"rows": 3}), help_text=_("One on each line.")
    )
    homograph = forms.BooleanField(
        label=_("This is a new sense of a word that was already in use (a homograph)"), required=False
    )
    type = forms.ChoiceField(
        label=_("Type"),
        required=False,
        help_text=_("For a homograph, the type of the new sense. Otherwise a known label."),
    )
    description = forms.CharField(label=_("Description"), required=False, max_length=1000)
    as_of = DayField(
        label=_("Cut-off day"),
        required=False,
        help_text=_("Later posts are not used. By default, the day of the burst."),
    )

    def __init__(self, tree: Tree, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["type"].choices = [("", _("Not set")), *tree.choices()]  # type: ignore[attr-defined]


class MergeForm(forms.Form):
    name = forms.CharField(label=_("Name of the entity to merge into"), max_length=NAME_LIMIT)

    def __init__(self, entity: Entity, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        others = entity.project.entities.current().exclude(pk=entity.pk)
        written = fold(self.data.get("name", "").replace("\0", ""))
        self.matches = list(others.filter(search__contains=written).order_by("-post_count")[:20]) if written else []


class SplitForm(forms.Form):
    aliases = forms.MultipleChoiceField(
        label=_("Aliases that name something else"), widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, entity: Entity, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["aliases"].choices = [(alias, alias) for alias in entity.aliases]  # type: ignore[attr-defined]
