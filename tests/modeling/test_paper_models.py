import random
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest
import torch

from modeling.data import Bag, EntityType, Example, ModelUnavailableError, Post
from modeling.paper.baselines import CnnTyper, majority_types
from modeling.paper.layers import SelfAttention
from modeling.paper.learning import split_development
from modeling.paper.selector import GruSelector
from modeling.paper.typer import ModularTyper

pytestmark = pytest.mark.models

TYPES = [EntityType("Film", "WORK"), EntityType("Album", "WORK"), EntityType("Ship", "DEVICE")]
TOPICS = {"Film": "cinema", "Album": "songs"}
NOW = datetime(2024, 1, 1, tzinfo=UTC)


def post(text, **meta):
    return Post(text, NOW, **meta)


def invented_name(seed):
    return "".join(random.Random(seed).choices("bdgkaeiou", k=6)).title()


def example(number, clue="context"):
    """An entity whose type shows in one place only."""
    kind = list(TOPICS)[number % 2]
    topic = TOPICS[kind]
    name = f"{invented_name(number // 2)} {topic}" if clue == "entity" else invented_name(number // 2)
    word = topic if clue == "context" else "thing"
    urls = (f"https://example.org/{topic}",) if clue == "meta" else ()
    bag = Bag(name, (post(f"new {word} {name}", urls=urls),), cutoff=date(2024, 1, 1) + timedelta(days=number))
    return Example(bag, (post(f"old {word} {name}", urls=urls),), emerging=True, type=kind)


def examples(clue="context"):
    return [example(number, clue) for number in range(20)]


def typings(typer, bags, types=TYPES):
    return typer.predict(bags, [[0.5] * len(bag.posts) for bag in bags], types)


def best_types(typer, clue="context"):
    return [typing.types[0][0] for typing in typings(typer, [example(number, clue).bag for number in (100, 101)])]


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    keys = ["new", "old", "thing", "cinema", "songs", "movies", "ENTITY/Quill_Box"]
    rows = np.random.default_rng(0).normal(size=(len(keys), 16))
    rows[keys.index("movies")] = rows[keys.index("cinema")]
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    path.write_text("".join(f"{key} {' '.join(map(str, row))}\n" for key, row in zip(keys, rows, strict=True)))
    return path


@pytest.fixture(scope="module")
def typer(vectors):
    model = ModularTyper("en", vectors, bag_size=2)
    model.fit(examples(), [], TYPES)
    return model


def test_attention_follows_equations_1_to_3():
    attention, states = SelfAttention(4), torch.arange(12.0).sin().view(3, 4)
    weights = torch.tensor(
        [
            [attention.score(torch.tanh(attention.project(j) + attention.project(k))).sigmoid().item() for k in states]
            for j in states
        ]
    ).softmax(1)
    result = attention(torch.cat([states, torch.ones(1, 4)])[None], torch.tensor([[True, True, True, False]]))[0]
    assert torch.allclose(result, torch.cat([weights @ states, torch.zeros(1, 4)]), atol=1e-6)


def test_the_latest_entities_are_the_development_data():
    assert split_development(examples()[::-1], seed=1) == (examples()[:17], examples()[17:])


def test_the_selector_prefers_emerging_contexts_and_survives_saving(vectors, tmp_path):
    selector = GruSelector("en", vectors)
    selector.fit(examples())
    bags = [Bag("Vexo", (post("old thing Vexo"), post("new thing Vexo"))), Bag("Vexo", ())]
    (old, new), none = selector.score(bags)
    assert old < 0.5 < new and none == []
    selector.save(tmp_path)
    assert GruSelector.load(tmp_path).score(bags) == selector.score(bags)


def test_the_typer_reads_the_posts_with_the_best_scores(typer):
    bag = Bag("Vexo", tuple(post(f"new {word} Vexo") for word in ("songs", "cinema", "songs", "cinema")))
    film, album = typer.predict([bag, bag], [[0.1, 0.8, 0.2, 0.9], [0.9, 0.1, 0.8, 0.2]], TYPES)
    assert (film.types[0][0], film.support) == ("Film", (3, 1))
    assert (album.types[0][0], album.support) == ("Album", (0, 2))


def test_a_word_unseen_in_training_keeps_its_pretrained_meaning(typer):
    film, album = typings(typer, [Bag("Vexo", (post(f"new {word} Vexo"),)) for word in ("movies", "songs")])
    assert (film.types[0][0], album.types[0][0]) == ("Film", "Album")


@pytest.mark.parametrize("types", [TYPES, TYPES[1:], TYPES[2:]])
def test_every_given_type_is_ranked(typer, types):
    for typing in typings(typer, [example(100).bag, Bag("", ()), Bag("Vexo", (post(""),))], types):
        names, probabilities = zip(*typing.types, strict=True)
        assert sorted(names) == sorted(entity_type.name for entity_type in types)
        assert sum(probabilities) == pytest.approx(1) and min(probabilities) > 0


def test_other_bags_do_not_change_a_prediction(typer):
    bag, longer = example(100).bag, Bag("Vexo the Second", (post("old songs on Quill Box " * 9), post("new")))
    assert dict(typings(typer, [longer, bag])[1].types) == pytest.approx(dict(typings(typer, [bag])[0].types), abs=1e-5)


def test_a_saved_typer_predicts_the_same(typer, tmp_path):
    typer.save(tmp_path)
    bags = [Bag("Vexo", (post("new movies on Quill Box"),))]
    assert typings(ModularTyper.load(tmp_path), bags) == typings(typer, bags)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}


@pytest.mark.parametrize("network", ["entity", "meta"])
def test_one_network_alone_learns_its_own_clue(vectors, network):
    model = ModularTyper("en", vectors, bag_size=1, networks=[network])
    model.fit(examples(network), [], TYPES)
    assert best_types(model, network) == ["Film", "Album"]


def test_the_cnn_baseline_learns(vectors):
    model = CnnTyper("en", vectors)
    model.fit(examples(), [], TYPES)
    assert best_types(model) == ["Film", "Album"]


def test_the_majority_baseline_has_a_type_for_each_coarse_type():
    labelled = [replace(example(0), type=name) for name in ("Film", "Album", "Album", "Ship")]
    assert majority_types(labelled, TYPES) == {"WORK": "Album", "DEVICE": "Ship"}


def test_training_follows_its_seed_and_leaves_global_randomness_alone(vectors):
    before, results = torch.get_rng_state(), []
    for seed in (1, 1, 2):
        model = ModularTyper("en", vectors, random_posts=True, networks=["meta"])
        model.fit(examples("meta"), [], TYPES, seed=seed)
        results.append(typings(model, [example(100, "meta").bag]))
    assert results[0] == results[1] != results[2]
    assert torch.equal(before, torch.get_rng_state())


def test_progress_rises_and_can_cancel(vectors):
    model, shares = ModularTyper("en", vectors, networks=["meta"]), []

    def cancel_late(share):
        shares.append(share)
        if share > 0.7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        model.fit(examples(), [], TYPES, progress=cancel_late)
    assert len(shares) > 20 and shares == sorted(shares)
    with pytest.raises(ModelUnavailableError):
        best_types(model)


def test_japanese_starts_from_the_encoder_without_a_vector_file():
    texts = {"Film": "映画が公開", "Album": "アルバムを発売"}
    training = [
        replace(item, bag=replace(item.bag, posts=(post(f"{item.bag.name}の{texts[item.type]}"),)), prevalent=())
        for item in examples()
    ]
    model = ModularTyper("ja", bag_size=1)
    model.fit(training, [], TYPES)
    bags = [Bag("ゾルブラ", (post(f"ゾルブラ、{text}"),)) for text in texts.values()]
    assert [typing.types[0][0] for typing in typings(model, bags)] == list(texts)


def test_bad_settings_and_missing_labels_get_plain_errors(tmp_path):
    for settings in ({"language": "fr"}, {"language": "en", "bag_size": 0}, {"language": "en", "networks": []}):
        with pytest.raises(ValueError):
            ModularTyper(**settings)
    with pytest.raises(ValueError, match="known type"):
        ModularTyper("en").fit([replace(example(0), type=None)], [], TYPES)
    with pytest.raises(ValueError, match="both emerging and prevalent"):
        GruSelector("en").fit([replace(example(0), prevalent=())])
    with pytest.raises(ModelUnavailableError):
        GruSelector.load(tmp_path)
