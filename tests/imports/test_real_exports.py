"""Other people's files, which are not part of the repository."""

import json
from pathlib import Path

import pytest

from annotation.corpus.models import Post
from annotation.reports.current import report_of

FORMATS = Path(__file__).parents[3] / "shared" / "data" / "formats"
EXPECTED = json.loads((FORMATS / "expected.json").read_text()) if FORMATS.exists() else {}

pytestmark = pytest.mark.skipif(not EXPECTED, reason=f"there are no sample exports in {FORMATS}")


@pytest.mark.parametrize("name", EXPECTED)
def test_an_export_imports_as_it_is(shell, name):
    expected = EXPECTED[name]
    bad = expected.get("unparseable_lines", 0)
    printed = shell("import_posts", FORMATS / name, fails=bool(bad))
    assert f"{expected['distinct_ids']} added, {expected['posts'] - expected['distinct_ids']} known" in printed
    assert f"{bad} rejected" in printed
    assert Post.objects.exclude(repost_of="").count() == expected["reposts"]
    samples = [
        *expected["first_two"],
        *(expected[key] for key in ("first_with_url", "first_repost") if key in expected),
    ]
    for post_id, sample in {each["id"]: each for each in reversed(samples)}.items():
        post = Post.objects.get(source_id=post_id)
        assert f"{post.created_at:%Y-%m-%dT%H:%M:%SZ}" == sample["created_utc"]
        assert (post.author or None, post.urls) == (sample["author"], sample["urls"])
        assert post.text == sample["text"] or (
            name.startswith("mastodon") and post.text.split() == sample["text"].split()
        )
        assert bool(post.repost_of) == sample["is_repost"]
        assert post.repost_of == sample.get("repost_of", post.repost_of)


def test_label_studios_two_exports_hold_the_same_answers(shell):
    json_export, csv_export = sorted((FORMATS / "label_studio").iterdir(), reverse=True)
    assert "59 added, 0 updated, 0 known, 1 left out" in shell("import_answers", json_export, "--kind=type")
    assert "0 added, 0 updated, 59 known" in shell("import_answers", csv_export, "--kind=type")
    campaign = shell.project.campaigns.get()
    assert (campaign.items.count(), campaign.overlap) == (20, 3)
    assert 0 < report_of(campaign)["fleiss_kappa"]["value"] < 1
