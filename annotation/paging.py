"""Pages of a list. Counting a million filtered rows takes longer than showing fifty, so the count stops early."""

from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from annotation.forms import LARGEST_INTEGER


class _Paginator(Paginator):
    def __init__(self, rows: QuerySet[Any], size: int, most: int) -> None:
        super().__init__(rows, size)
        counted = rows.order_by().values("pk")[: most + 1].count()
        self.count, self._more = min(counted, most), "+" * (counted > most)

    def count_text(self) -> str:
        return intcomma(self.count) + self._more

    def pages_text(self) -> str:
        return intcomma(self.num_pages) + self._more


def page_of(request: HttpRequest, rows: QuerySet[Any], size: int = 50, pages_ahead: int = 100) -> Page:
    asked = request.GET.get("page", "")
    number = min(int(asked), LARGEST_INTEGER) if asked.isdecimal() and len(asked) < 20 else 1
    return _Paginator(rows, size, (number + pages_ahead) * size).get_page(max(number, 1))
