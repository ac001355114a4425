import pytest

WORDS = {
    "y": "emerging",
    "n": "not_emerging",
    "g": "VideoGame",
    "f": "Film",
    "c": "Company",
    "-": "never",
    **{day: f"2025-03-0{day}" for day in "123"},
}


@pytest.fixture
def answered(study):
    """Makes a campaign in which each string is an item, with one letter of WORDS (or a space) for ann, bob and cho."""

    def make(*items, kind="emerging", prepare=None, **settings):
        campaign = study.campaign(kind, len(items), **settings)
        if prepare:
            prepare(campaign)
        for place, person in enumerate(study.annotators):
            for item in person.turn(campaign, count=20)["items"]:
                if (letter := items[int(item["name"].split()[-1])].ljust(3)[place]) != " ":
                    person.answer(campaign, item, WORDS[letter], seconds=10 * (place + 1))
        return campaign

    return make


@pytest.fixture
def report(study):
    return lambda campaign: study.judge.api("GET", f"campaigns/{campaign.pk}/report/")
