import json
import math
import random
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
from django.core.management import CommandError

from annotation.labeling.campaigns import create_campaign
from annotation.labeling.models import Preset
from modeling.data import Post
from modeling.faerber.detector import Detector, select_features
from modeling.faerber.features import features, slope
from modeling.faerber.series import Series, first_occurrences, phrases
from tests.support.study import START, post

NAMES = [f"Zorv{first}{second} Quill" for first in "abcdef" for second in "abcdefgh"]
EMERGING = NAMES[::3]


def add_posts(study):
    """Nothing in the posts tells the emerging names from the others."""
    pairs = [(name, day) for name in NAMES for day in range(2)]
    study.load("posts", [post(n, f"people discuss {name} today", day) for n, (name, day) in enumerate(pairs)])


def test_phrases_are_capitalised_runs_or_proper_nouns():
    text = "The Bank of Zorvath backs Quill 2 today. Investors cheer @Brumble and the iTessik"
    assert list(phrases(text, "en")) == ["Bank of Zorvath", "Quill 2", "iTessik"]
    assert list(phrases("Investors Cheer the Bank of Zorvath", "en")) == []
    assert list(phrases("昨日、山田太郎が大阪で歌った", "ja")) == ["山田太郎", "大阪"]


def test_a_series_keeps_the_first_fifty_occurrences_in_any_order():
    posts = [Post("people discuss Zorvath and Zorvath", START + timedelta(hours=hour)) for hour in range(70)]
    shuffled = random.Random(0).sample(posts, len(posts))
    found = first_occurrences([*shuffled, Post("people discuss Brumble once", START)], "en")
    assert {key: series.posts for key, series in found.items()} == {"zorvath": posts[:50]}


def test_a_slope_is_that_of_least_squares():
    counts = np.random.default_rng(0).poisson(np.linspace(1, 9, 24))
    events = [(START - timedelta(hours=23 - hour, minutes=30), count) for hour, count in enumerate(counts)]
    assert slope(events, START, 24) == pytest.approx(math.log1p(100 * np.polyfit(range(24), counts, 1)[0]))


def test_features_read_nothing_after_the_last_occurrence():
    posts = [Post(f"Zorvath, take {hour}", START + timedelta(hours=hour), f"host{hour}") for hour in range(6)]
    views = {START + timedelta(hours=hour): 10 + hour for hour in range(-3, 3)}
    early = Series("Zorvath", posts[:3], views=views)
    whole = replace(early, posts=posts, views=views | {START + timedelta(hours=3): 900}, emerging=True)
    assert features(whole, 3) == features(early, 3) != features(replace(early, views={}), 3)


def test_selection_drops_rare_and_uninformative_features_and_training_is_balanced():
    rng = np.random.default_rng(0)
    labels = [number % 20 == 0 for number in range(2000)]
    rows = [
        {"signal": rng.normal(1.5 * label), "noise": number // 20 % 5, "host": f"h{number}", "quoted": number % 3 == 0}
        for number, label in enumerate(labels)
    ]
    assert select_features(rows[::20], rows[1::20]) == ([("quoted", False), ("quoted", True)], ["signal"])
    # Unbalanced, the SVC would call almost nothing true.
    assert Detector(rows, labels).predict(rows[::20]).mean() > 0.65


def test_the_later_snapshot_labels_phrases_and_imported_signals_reach_the_detector(study, load, command):
    add_posts(study)
    load([{"title": NAMES[1]}, {"title": "Brumble"}], as_of="2025-02-01")
    load([*({"title": name} for name in EMERGING), {"title": "Brumble", "aliases": [NAMES[2]]}], as_of="2025-04-01")

    def scores():
        return json.loads(command("faerber_baseline", "--json"))["rows"]

    two, three, *_ = scores()
    assert (two["true"], two["false"], three["f1"]) == (16, 31, None)
    assert two["f1"] < 0.7
    load([{"title": name} for name in EMERGING], other_language="de")
    assert scores()[0]["f1"] == 1
    study.project.foreign_titles.all().delete()
    load([{"title": name, "day": "2025-03-01", "views": 50} for name in EMERGING])
    assert scores()[0]["f1"] == 1
    assert study.judge.api("GET", "snapshots/baseline/")["results"][0]["rows"][0]["f1"] == 1
    assert "1.000" in study.judge.get("/p/study/knowledge/").text


def test_held_out_entities_and_posts_after_the_training_end_are_left_out(study, command):
    add_posts(study)
    study.load("entities", [{"name": name, "emerging": name in EMERGING, "as_of": "2025-03-01"} for name in NAMES])
    assert "| True | 16 | 0 |" in command("faerber_baseline")

    held_out = study.project.entities.filter(name__in=NAMES[:6])
    create_campaign(study.project, study.admin.user, held_out, kind="emerging", preset=Preset.AKASAKI)
    table = command("faerber_baseline")
    assert "| True | 14 |" in table
    assert "| False | 28 |" in table

    study.project.training_end = START.date()
    study.project.save(update_fields=["training_end"])
    with pytest.raises(CommandError, match="give 0 and 0"):
        command("faerber_baseline")
