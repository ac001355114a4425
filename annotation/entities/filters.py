"""The one entity filter, behind the list, the API and the choice of a campaign's entities."""

from collections.abc import Mapping
from typing import Any, Self

from django import forms
from django.db.models import Case, Expression, F, OuterRef, Q, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from annotation.corpus.models import LATEST_BURST_FIRST, Entity
from annotation.corpus.tree import tree_of
from annotation.errors import RefusalError
from annotation.forms import DayField, count_field, valid_data
from annotation.labeling.kinds.emerging import EMERGING, NOT_EMERGING
from annotation.labeling.models import Item, KindName, Outcome
from annotation.projects.models import Member
from modeling.text import fold

ANY = ("", _("Any"))
_NONE = Value("")
_ORDERS = {
    "posts": (F("post_count").desc(),),
    "name": (F("key").asc(),),
    "burst": LATEST_BURST_FIRST,
    "score": (F("prediction__emerging_score").desc(nulls_last=True),),
}


def latest_verdict(otherwise: Expression = _NONE) -> Coalesce:
    """On whether the outer entity is emerging."""
    settled = Item.objects.filter(entity=OuterRef("pk"), campaign__kind=KindName.EMERGING, outcome=Outcome.SETTLED)
    return Coalesce(
        Subquery(settled.order_by("-settled_at").values("verdict")[:1]), otherwise, output_field=TextField()
    )


class BaseEntityFilter(forms.Form):
    """What the entity list and the radar share."""

    q = forms.CharField(label=_("Name"), required=False, max_length=200, widget=forms.SearchInput)
    type = forms.ChoiceField(label=_("Predicted type"), required=False)
    min_score = forms.FloatField(label=_("Score (0 to 1), at least"), required=False, min_value=0, max_value=1)

    def __init__(self, member: Member, data: Mapping[str, Any]) -> None:
        super().__init__(
            {name: str(value).lower() if isinstance(value, bool) else value for name, value in data.items()}
        )
        self.member, self.project, self.tree = member, member.project, tree_of(member.project)
        coarse = [(name, self.tree.label(name)) for name in dict.fromkeys(known.coarse for known in self.tree)]
        self.fields["type"].choices = [ANY, (_("Coarse types"), coarse), *self.tree.choices()]  # type: ignore[attr-defined]

    def strictly(self) -> Self:
        """For callers that cannot see the form: an unknown or invalid filter is refused."""
        if unknown := sorted(self.data.keys() - self.fields.keys()):
            raise RefusalError(f"You cannot filter on {', '.join(unknown)}.")
        valid_data(self)
        return self

    def given(self) -> dict[str, Any]:
        return (
            {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
            if self.is_valid()
            else {}
        )

    def narrow(self, entities: QuerySet[Entity]) -> QuerySet[Entity]:
        given = self.given()
        if "q" in given:
            entities = entities.filter(search__contains=fold(given["q"]))
        if "min_score" in given:
            entities = entities.filter(prediction__emerging_score__gte=given["min_score"])
        if "type" in given:
            under = [known.name for known in self.tree if known.coarse == given["type"]]
            entities = entities.filter(
                Q(prediction__best_type__in=[given["type"], *under]) | Q(prediction__types__0__type=given["type"])
            )
        return entities if self.is_valid() else entities.none()


class EntityFilter(BaseEntityFilter):
    homograph = forms.ChoiceField(
        label=_("Homograph"), required=False, choices=[ANY, ("true", _("Yes")), ("false", _("No"))]
    )
    burst_from = DayField(label=_("Burst from"), required=False)
    burst_to = DayField(label=_("Burst until"), required=False)
    min_posts = count_field(_("Posts, at least"), required=False)
    status = forms.ChoiceField(
        label=_("Label"),
        required=False,
        choices=[ANY, (EMERGING, _("Emerging")), (NOT_EMERGING, _("Not emerging")), ("none", _("Unlabelled"))],
    )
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
        super().__init__(member, data)
        if not member.is_reviewer:
            # Filtering or sorting on what is hidden would reveal it.
            del self.fields["status"], self.fields["type"], self.fields["min_score"]
            self.fields["sort"].choices = self.fields["sort"].choices[:-1]  # type: ignore[attr-defined]

    def entities(self) -> QuerySet[Entity]:
        given, entities = self.given(), self.narrow(self.project.entities.current())
        lookups = {"burst_from": "burst_day__gte", "burst_to": "burst_day__lte", "min_posts": "post_count__gte"}
        entities = entities.filter(**{lookup: given[name] for name, lookup in lookups.items() if name in given})
        if "homograph" in given:
            entities = entities.filter(homograph=given["homograph"] == "true")
        if status := given.get("status"):
            curated = Case(
                When(emerging=True, then=Value(EMERGING)),
                When(emerging=False, then=Value(NOT_EMERGING)),
                default=Value("none"),
            )
            entities = entities.alias(status=latest_verdict(curated)).filter(status=status)
        return entities.order_by(*_ORDERS[given.get("sort", "posts")], "pk")
