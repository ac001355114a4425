"""An invented stream in which nothing is new, and invented posts that bring a name into it."""

from datetime import date, timedelta

FIRST_DAY = date(2025, 3, 1)
_SUBJECTS = ["Mayor Tessik", "the Brackwater council", "a local bakery", "Joss Arkenby", "the harbour ferry"]
_EVENTS = ["opens late again", "raises its prices", "asks for volunteers", "hangs a lantern outside"]
_JAPANESE = ["今日の天気は晴れだった", "駅前の店で昼食を食べた", "週末は公園を散歩する", "鳴瀬戸商店が値上げした"]
NEWS = [
    "Studio announces {}, a puzzle game for the autumn",
    "We played {} for an hour and liked it",
    "Why everyone is talking about {} this week",
    "The makers of {} explain their idea",
    "First pictures of {} appear online",
    "Critics are split over {} already",
    "How long does {} take to finish?",
    "Shops expect a rush for {} on release",
]


def day(offset):
    return FIRST_DAY + timedelta(days=offset)


def background(language="en"):
    """One day's (text, author) pairs."""
    texts = [f"Today {subject} {event}" for subject in _SUBJECTS for event in _EVENTS]
    return [(text, f"writer{number % 7}") for number, text in enumerate(texts if language == "en" else _JAPANESE)]


def news(name, count=4, start=0, style=str):
    """Posts about `name`, each in its own words and by its own author."""
    return [(style(NEWS[number]).format(name), f"outlet{number}") for number in range(start, start + count)]
