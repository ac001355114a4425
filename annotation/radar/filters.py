from collections.abc import Mapping
from datetime import date, datetime, timedelta
from typing import Any

from django import forms
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from annotation.corpus.models import Entity, Stream
from annotation.entities.filters import ANY, BaseEntityFilter, latest_verdict
from annotation.entities.sheets import is_open_to, not_open_to
from annotation.forms import DayField
from annotation.knowledge.models import LinkStatus
from annotation.labeling.kinds.emerging import EMERGING, NOT_EMERGING
from annotation.planning import belonging_to
from annotation.projects.models import Member, Project

_DAYS = {"day": 1, "week": 7, "month": 30}


def discovered(project: Project) -> QuerySet[Entity]:
    return Entity.objects.current().filter(belonging_to(project), discovery__day__gte=date.min)


class RadarFilter(BaseEntityFilter):
    period = forms.ChoiceField(
        label=_("Period"),
        required=False,
        choices=[
            ("", _("Since my last visit")),
            ("day", _("The stream's latest day")),
            ("week", _("Its latest week")),
            ("month", _("Its latest month")),
            ("all", _("All time")),
        ],
    )
    show = forms.ChoiceField(
        label=_("Show"),
        required=False,
        choices=[
            ("", _("All but the dismissed")),
            ("undecided", _("Undecided")),
            ("confirmed", _("Confirmed")),
            ("dismissed", _("Dismissed")),
            ("rising", _("Rising")),
            ("new_sense", _("New senses")),
        ],
    )
    start = DayField(label=_("From"), required=False)
    end = DayField(label=_("Until"), required=False)
    knowledge_base = forms.ChoiceField(label=_("Knowledge base"), required=False, choices=[ANY, *LinkStatus.choices])

    def __init__(self, member: Member, data: Mapping[str, Any], previous_visit: datetime | None = None) -> None:
        super().__init__(member, data)
        self.previous_visit = previous_visit

    def in_period(self) -> QuerySet[Entity]:
        given, entities = self.given(), discovered(self.project)
        if "start" in given or "end" in given:
            bounds = {"discovery__day__gte": given.get("start"), "discovery__day__lte": given.get("end")}
            return entities.filter(**{lookup: day for lookup, day in bounds.items() if day})
        period = given.get("period")
        if period is None and self.previous_visit:
            return entities.filter(discovery__found_at__gt=self.previous_visit)
        # A first visit should not open on an empty page, so its month ends with the latest find.
        last_day = (
            Stream.of(self.project).last_day
            if period
            else entities.order_by("discovery__day").values_list("discovery__day", flat=True).last()
        )
        if period == "all" or last_day is None:
            return entities
        return entities.filter(discovery__day__gt=last_day - timedelta(days=_DAYS[period or "month"]))

    def withheld(self) -> int:
        return self.in_period().filter(is_open_to(self.member)).count()

    def entities(self) -> QuerySet[Entity]:
        """Entities with an item open to the viewer are left out: their place in the list would give away too much."""
        given = self.given()
        entities = self.narrow(not_open_to(self.member, self.in_period())).alias(verdict=latest_verdict())
        alive = ~Q(verdict=NOT_EMERGING)
        shown = {
            "undecided": Q(verdict=""),
            "confirmed": Q(verdict=EMERGING),
            "dismissed": Q(verdict=NOT_EMERGING),
            "rising": alive & Q(discovery__rising=True),
            "new_sense": alive & Q(discovery__new_sense=True),
        }
        entities = entities.filter(shown.get(given.get("show", ""), alive))
        if "knowledge_base" in given:
            entities = entities.filter(link__status=given["knowledge_base"])
        return entities.order_by(F("prediction__emerging_score").desc(nulls_last=True), "-discovery__posts", "pk")
