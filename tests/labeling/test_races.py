"""Many clients against several server processes."""

import random
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.support.study import post, write_jsonl

ITEMS, CLIENTS = 25, 20


def test_twenty_clients_give_each_item_exactly_three_people_and_no_answer_is_doubled(instance):
    """FAULTS 1 and 3."""
    folder, names = instance.folder, [f"Zorvath {n}" for n in range(ITEMS)]
    instance.run(
        "import_posts", write_jsonl(folder / "p.jsonl", [post(n, name) for n, name in enumerate(names)]), "--project=r"
    )
    instance.run("import_entities", write_jsonl(folder / "e.jsonl", [{"name": name} for name in names]), "--project=r")
    tokens = instance.tokens("r", "admin", CLIENTS)
    instance.python("Job.objects.all().delete()")  # No model is needed here.
    instance.environment["WEB_CONCURRENCY"] = "3"
    instance.up()

    def call(token, path, body):
        status, reply = instance.request("POST", f"/api/v1/projects/r/campaigns/{path}", body, token)
        assert status < 300, reply
        return reply

    campaign = call(tokens[0], "", {"kind": "emerging"})["id"]

    def label(number):
        token, chance, receipts = tokens[number], random.Random(number), []
        with ThreadPoolExecutor(2) as twice:
            while items := call(token, f"{campaign}/queue/", {"count": 2})["items"]:
                if chance.random() < 0.3:  # As if the lease had run out while they were reading.
                    call(token, f"{campaign}/queue/", {"count": 0})
                reply = (
                    {"move": "skip", "skip_reason": "unsure"} if chance.random() < 0.2 else {"label": "not_emerging"}
                )
                answer = {"key": uuid.uuid4().hex, "item": items[0]["id"], **reply}
                first, second = twice.map(call, [token] * 2, [f"{campaign}/answers/"] * 2, [answer] * 2)
                assert first == second
                receipts.append(first)
        return receipts

    with ThreadPoolExecutor(CLIENTS) as clients:
        receipts = [receipt for own in clients.map(label, range(CLIENTS)) for receipt in own]
    # Places that were given back after some clients had left are still free.
    receipts += [receipt for number in range(CLIENTS) for receipt in label(number)]
    answers = instance.export("answers", "r")
    counted = [(answer["item"], answer["annotator"]) for answer in answers if answer["counted"]]
    assert len(answers) == len(receipts)
    assert len(set(counted)) == len(counted)
    assert list(Counter(item for item, _ in counted).values()) == [3] * ITEMS
