import pytest
from django.db import transaction
from django.test import RequestFactory
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.corpus.models import Post
from annotation.paging import page_of
from annotation.prepared import prepared, save
from annotation.statements import pipelined
from tests.support.study import post

TEXTS = ["100% $1 %s", "it's; --", "plain"]


def others(keys, text, *, limit):
    return Post.objects.filter(pk__in=keys).exclude(text=text).select_related("project").order_by("pk")[:limit]


prepared_others = prepared(others)


@pytest.fixture
def keys(study):
    study.load("posts", [post(n, TEXTS[n % 3], urls=[f"https://example.com/{n}"]) for n in range(9)])
    return list(Post.objects.order_by("pk").values_list("pk", flat=True))


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(0, 8)), st.sampled_from(TEXTS), st.integers(1, 9))
def test_a_prepared_query_gives_what_the_orm_gives(keys, places, text, limit):
    def facts(posts):
        return [
            (one.pk, one.text, one.created_at, one.urls, one.project.slug, one.project.discovering) for one in posts
        ]

    chosen = [keys[place] for place in places]
    assert facts(prepared_others(chosen, text, limit=limit)) == facts(others(chosen, text, limit=limit))


def test_a_key_too_large_for_the_database_names_nothing(study):
    study.ann.api("POST", f"campaigns/{10**30}/queue/", {}, 404)


def test_a_write_that_is_held_back_is_seen_by_every_later_read_and_dies_with_a_rollback(keys):
    first = Post.objects.get(pk=keys[0])
    with pytest.raises(ZeroDivisionError), transaction.atomic(), pipelined():
        for first.text, read in {"a%": prepared_others, "b": others}.items():
            save(first, "text")
            assert read(keys, "", limit=1)[0].text == first.text
        save(first, "text")
        raise ZeroDivisionError
    assert Post.objects.get(pk=keys[0]).text == TEXTS[0]


def test_a_count_stops_early_and_every_page_can_still_be_reached(keys):
    def page(number):
        return page_of(RequestFactory().get("/", {"page": number}), Post.objects.order_by("pk"), 2, pages_ahead=1)

    assert [page(number).paginator.count_text() for number in ("1", "x", "3", "4", "9" * 30)] == [
        "4+",
        "4+",
        "8+",
        "9",
        "4+",
    ]
    assert [one.pk for number in range(1, 6) for one in page(number)] == keys
