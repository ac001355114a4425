"""The one entity filter, behind the list, the API and the choice of a campaign's entities."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext_lazy as _

from annotation.corpus.models import Entity
from annotation.corpus.tree import tree_of
from annotation.errors import RefusalError
from annotation.forms import DayField, count_field, valid_data
from annotation.labeling.kinds.emerging import EMERGING, NOT_EMERGING
from annotation.labeling.models import Item, KindName, Outcome
from annotation.projects.models import Member
from modeling.text import fold

_ANY = ("", _("Any"))
_ORDERS = {
    "posts": F("post_count").desc(),
    "name": F("key").asc(),
    "burst": F("burst_day").desc(nulls_last=True),
    "score": F("prediction__emerging_score").desc(nulls_last=True),
}


class EntityFilter(forms.Form):
    q = forms.CharField(label=_("Name"), required=False, max_length=200, widget=forms.SearchInput)
    homograph = forms.ChoiceField(
        label=_("Homograph"), required=False, choices=[_ANY, ("true", _("Yes")), ("false", _("No"))]
    )
    burst_from = DayField(label=_("Burst from"), required=False)
    burst_to = DayField(label=_("Burst until"), required=False)
    min_posts = count_field(_("Posts, at least"), required=False)
    status = forms.ChoiceField(
        label=_("Label"),
        required=False,
        choices=[_ANY, (EMERGING, _("Emerging")), (NOT_EMERGING, _("Not emerging")), ("none", _("Unlabelled"))],
    )
    type = forms.ChoiceField(label=_("Predicted type"), required=False)
    min_score = forms.FloatField(label=_("Score, at least"), required=False, min_value=0, max_value=1)
    sort = forms.ChoiceField(
        label=_("Order"),
        required=False,
        choices=[
            ("posts", _("Most posts")),
            ("name", _("Name")),
            ("burst", _("Latest burst")),
            ("score", _("Highest score")),
        ],
    )

    def __init__(self, member: Member, data: Mapping[str, Any]) -> None:
        super().__init__(data)
        self.project, self.tree = member.project, tree_of(member.project)
        if member.is_reviewer:
            coarse = dict.fromkeys(entity_type.coarse for entity_type in self.tree)
            groups = [(_("Coarse types"), [(name, self.tree.label(name)) for name in coarse]), *self.tree.choices()]
            self.fields["type"].choices = [_ANY, *groups]  # type: ignore[attr-defined]
        else:
            # Filtering or sorting on what is hidden would reveal it.
            del self.fields["status"], self.fields["type"], self.fields["min_score"]
            self.fields["sort"].choices = self.fields["sort"].choices[:-1]  # type: ignore[attr-defined]

    @classmethod
    def strictly(cls, member: Member, data: Mapping[str, Any]) -> QuerySet[Entity]:
        """For callers that cannot see a form: an unknown or invalid filter is refused."""
        form = cls(
            member, {name: str(value).lower() if isinstance(value, bool) else value for name, value in data.items()}
        )
        if unknown := sorted(data.keys() - form.fields.keys()):
            raise RefusalError(f"You cannot filter on {', '.join(unknown)}.")
        valid_data(form)
        return form.entities()

    def entities(self) -> QuerySet[Entity]:
        entities = self.project.entities.current()
        if not self.is_valid():
            return entities.none()
        given = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        lookups = {
            "burst_from": "burst_day__gte",
            "burst_to": "burst_day__lte",
            "min_posts": "post_count__gte",
            "min_score": "prediction__emerging_score__gte",
        }
        entities = entities.filter(**{lookup: given[name] for name, lookup in lookups.items() if name in given})
        if "q" in given:
            entities = entities.filter(search__contains=fold(given["q"]))
        if "homograph" in given:
            entities = entities.filter(homograph=given["homograph"] == "true")
        if "type" in given:
            under = [entity_type.name for entity_type in self.tree if entity_type.coarse == given["type"]]
            entities = entities.filter(
                Q(prediction__best_type__in=[given["type"], *under]) | Q(prediction__types__0__type=given["type"])
            )
        if "status" in given:
            entities = _with_status(entities, given["status"])
        return entities.order_by(_ORDERS[given.get("sort", "posts")], "pk")  # type: ignore[return-value]


def _with_status(entities: Any, status: str) -> Any:
    """By the latest verdict, else by the curated label."""
    settled = Item.objects.filter(entity=OuterRef("pk"), campaign__kind=KindName.EMERGING, outcome=Outcome.SETTLED)
    entities = entities.alias(verdict=Subquery(settled.order_by("-settled_at").values("verdict")[:1]))
    curated = Q(emerging=None) if status == "none" else Q(emerging=status == EMERGING)
    return entities.filter(Q(verdict=status) | (Q(verdict=None) & curated))
