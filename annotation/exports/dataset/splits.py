"""Splitting entities by time, so that no model is tested on days that it was trained on."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from typing import ClassVar

from django.utils.translation import gettext as _

from annotation.errors import RefusalError
from annotation.exports.dataset.labels import labelled_entities
from annotation.exports.scope import Scope

_VALIDATION_SHARE, _TEST_SHARE = 0.1, 0.2


def _start_of_latest(days: Counter[date], count: float, end: date) -> date:
    """The day from which the entities before `end` come nearest to `count`. The earliest day is left for training."""
    earlier = sorted(day for day in days if day < end)
    start, taken = end, 0
    for day in reversed(earlier[1:]):
        if taken and taken + days[day] / 2 > count:
            break
        start, taken = day, taken + days[day]
    return start


@dataclass(frozen=True)
class Splits:
    NAMES: ClassVar = ("train", "validation", "test")

    validation_from: date
    test_from: date

    @classmethod
    def of(cls, scope: Scope) -> "Splits":
        validation, test, training_end = scope.validation_from, scope.test_from, scope.project.training_end
        if validation and test and validation > test:
            raise RefusalError(_("The validation split cannot start after the test split."))
        days = Counter(labelled.day for batch in labelled_entities(scope) for labelled in batch)
        if not test and training_end and training_end < date.max:
            test = training_end + timedelta(days=1)
        test = test or _start_of_latest(days, _TEST_SHARE * days.total(), date.max)
        validation = validation or _start_of_latest(days, _VALIDATION_SHARE * days.total(), test)
        return cls(validation, max(validation, test))

    def place(self, day: date) -> tuple[str, date | None]:
        """The split of an entity with this cut-off, and that split's last day."""
        for name, following in zip(self.NAMES, (self.validation_from, self.test_from), strict=False):
            if day < following:
                return name, following - timedelta(days=1)
        return self.NAMES[-1], None
