from datetime import date

from annotation.corpus.entities import new_entity
from annotation.corpus.scanning import scan
from annotation.corpus.tree import tree_of
from annotation.knowledge.linking import link_entities
from annotation.knowledge.models import Link
from annotation.knowledge.similar import similar_titles
from annotation.learning.distant.timelines import latest_snapshot, titles_created
from annotation.learning.inputs import bag_of, daily_counts
from annotation.learning.models import Prediction
from tests.support.study import post

KNOWLEDGE = [
    {"title": "Zorvath (film)", "description": "A heist thriller set aboard a submarine"},
    {"title": "Zorvath (video game)", "description": "A puzzle adventure about lighthouses"},
    {"title": "Mirela Quill", "type": "Politician", "aliases": ["Senator Quill"]},
    {"title": "Brumble", "type": "Town", "created": "2009-05-01"},
    {"title": "Tessik (disambiguation)"},
    {"title": "Ovrand (software)", "created": "2025-03-02"},
    {"title": "Ovrand", "type": "River"},
]


def links():
    return {link.entity.name: (link.status, link.title) for link in Link.objects.select_related("entity")}


def prepare(study, posts, entities):
    study.load("posts", [post(number, text, day) for number, (day, text) in enumerate(posts)])
    study.load("entities", entities)
    scan(study.project)


def test_names_are_known_namesakes_or_missing(study, load):
    new_sense = {"homograph": True, "type": "Software", "first_day": "2025-03-01"}
    prepare(
        study,
        [(0, "Zorvath is the best puzzle about lighthouses"), (0, "The Brumble app is out"), (0, "Try the Ovrand app")],
        [
            *({"name": name} for name in ("Zorvath", "SENATOR QUILL", "Tessik", "Plinthe")),
            *({"name": name, **new_sense} for name in ("Brumble", "Ovrand")),
            {"name": "Anton Brumble", "aliases": ["Brumble"]},
        ],
    )
    load(KNOWLEDGE)
    assert links() == {
        "Zorvath": ("known", "Zorvath (video game)"),
        "SENATOR QUILL": ("known", "Mirela Quill"),
        "Tessik": ("namesake", ""),
        "Plinthe": ("missing", ""),
        "Brumble": ("namesake", ""),
        "Ovrand": ("known", "Ovrand (software)"),
        "Anton Brumble": ("namesake", ""),
    }
    load([{"name": "Plinthe"}], as_of="2025-07-01")
    assert (links()["Plinthe"], links()["Zorvath"]) == (("known", "Plinthe"), ("missing", ""))


def test_only_posts_up_to_the_cut_off_choose_the_sense(study, load):
    later = [(5, f"Zorvath: a puzzle adventure about lighthouses, part {part}") for part in range(9)]
    prepare(study, [(0, "Zorvath, a submarine heist"), *later], [{"name": "Zorvath", "as_of": "2025-03-02"}])
    entity = study.entity("Zorvath")

    def model_input():
        return bag_of(study.entity("Zorvath"), entity.cutoff(), daily_counts([entity])[entity.pk]).bag

    before = model_input()
    load(KNOWLEDGE)
    assert links() == {"Zorvath": ("known", "Zorvath (film)")}
    assert model_input() == before


def test_a_predicted_type_can_rule_the_main_sense_out(study, load):
    prepare(study, [(0, "Brumble is out")], [{"name": "Brumble"}])
    load(KNOWLEDGE)
    assert links() == {"Brumble": ("known", "Brumble")}
    types = [{"type": "Software", "p": 0.9}, {"type": "Company", "p": 0.1}]
    Prediction.objects.create(entity=study.entity("Brumble"), emerging_score=1, post_scores={}, types=types, support=[])
    link_entities(study.project)
    assert links() == {"Brumble": ("namesake", "")}


def test_linking_again_reads_no_posts_and_writes_nothing(study, load, django_assert_max_num_queries):
    prepare(study, [(0, "Zorvath, a submarine heist")], [{"name": "Zorvath"}, {"name": "Plinthe"}])
    with django_assert_max_num_queries(1):
        link_entities(study.project)
    assert not links()

    load(KNOWLEDGE)
    with django_assert_max_num_queries(10) as captured:
        link_entities(study.project)
    assert all(query["sql"].startswith("SELECT") and "corpus_post" not in query["sql"] for query in captured)


def test_similar_titles_find_surnames_longer_names_and_misspellings(study, load):
    assert similar_titles(new_entity(study.project, "Quill")) == []
    load([*KNOWLEDGE, {"title": "Quill Harbour"}, {"title": "Tranquill"}, {"title": "新ゾルバス"}])

    def similar(name, **options):
        return [row["title"] for row in similar_titles(new_entity(study.project, name), **options)]

    assert similar("Quill") == ["Mirela Quill", "Quill Harbour"]
    assert similar("Senator Quill") == similar("Mirela Quil") == similar("Dr Mirela Quill") == ["Mirela Quill"]
    assert similar("Zorvath", limit=1) == ["Zorvath (film)"]
    assert similar("ゾルバス") == ["新ゾルバス"]
    assert similar("Tessik") == []
    assert similar_titles(new_entity(study.project, "Brumble")) == [
        {"title": "Brumble", "type": "Town", "description": "", "created": date(2009, 5, 1)}
    ]


def test_distant_supervision_gets_aliases_ambiguity_and_types_through_imported_classes(study, load):
    load("class\tparent\nHeistFilm\tFilm\n")
    load([*KNOWLEDGE, {"name": "Plinthe", "type": "HeistFilm", "created": "2025-03-03", "aliases": ["Plinthe II"]}])
    funnel = titles_created(latest_snapshot(study.project), tree_of(study.project), date(2025, 3, 1), date(2025, 4, 1))
    assert [(one.name, one.aliases, one.type, one.ambiguous) for one in funnel.candidates] == [
        ("Ovrand", [], "", True),
        ("Plinthe", ["Plinthe II"], "Film", False),
    ]
