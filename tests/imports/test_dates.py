from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.files.tables import BadRowError
from annotation.files.values import DateStyle


def time_of(text, **style):
    return DateStyle(**style).time_of({"date": text}, "date")


@pytest.mark.parametrize(
    "text",
    [
        "2025-03-14T21:30:00+00:00",
        "2025-03-15 06:30:00 +0900",
        "2025-03-15 06:30 GMT+9",
        "Sat Mar 15 2025 06:30:00 GMT+0900 (Japan Standard Time)",
        "Fri, 14 Mar 2025 17:30:00 EDT",
        "March 14th, 2025 at 9:30 p.m.",
        "14.03.2025 21:30",
        "3/14/25 9:30 PM",
        "2025/3/14 21:30",
        "２０２５年３月１４日(金) 午後9時30分",
        "20250314T213000Z",
        "1741987800",
        1741987800000,
    ],
)
def test_a_time_is_read_as_people_and_programs_write_it(text):
    assert time_of(text) == datetime(2025, 3, 14, 21, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2025", "day first or month first.*--date-order"),
        ("25/03/14", "day first or year first"),
        ("March 2025", "lacks a year, a month or a day"),
        ("2025-03-14 21:30 IST", "IST, which is unknown or ambiguous"),
        ("45730.5", "spreadsheet's day number"),
        ("2025-02-30", "not a date"),
        ("2025-03-14 25:00", "not a date"),
        ("0001-01-01T00:00:00+09:00", "not between the years"),
    ],
)
def test_what_is_ambiguous_or_wrong_names_its_cause(text, cause):
    with pytest.raises(BadRowError, match=cause):
        time_of(text)


def test_a_chosen_order_is_never_overruled():
    assert time_of("01/02/2025", order="day-first").month == 2
    assert time_of("01/02/2025", order="month-first").month == 1
    assert time_of("2025/01/02", order="day-first").month == 1
    with pytest.raises(BadRowError, match="cannot be read day first"):
        time_of("02/13/2025", order="day-first")


def test_the_time_zone_applies_only_to_times_that_name_none():
    zone = ZoneInfo("Europe/Berlin")
    assert time_of("30.03.2025 12:00", zone=zone).hour == 10  # Summer time began that night.
    assert time_of("2025-03-30T12:00Z", zone=zone).hour == 12


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.datetimes(datetime.fromisoformat("1990-01-01"), datetime.fromisoformat("2060-01-01"), timezones=st.just(UTC)),
    st.sampled_from(["%a %b %d %H:%M:%S +0000 %Y", "%d/%m/%Y %I:%M:%S %p", "%d %B %Y, %H:%M:%S", "%d-%m-%y %H:%M:%S"]),
)
def test_any_time_survives_being_written(moment, pattern):
    assert time_of(moment.strftime(pattern), order="day-first") == moment.replace(microsecond=0)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"0129:/-.+ TZ年時", "2025", "12", "Mar", "pm", "99999999999"]), max_size=12))
def test_any_text_is_a_time_or_a_bad_row(pieces):
    try:
        assert time_of("".join(pieces)).tzinfo is UTC
    except BadRowError as error:
        assert str(error).startswith("date ")
