import json

import pytest


@pytest.fixture
def fetch():
    def download(person, what, **query):
        response = person.get(f"{person.root}exports/{what}/", query)
        assert response.status_code == 200 and response.streaming
        return b"".join(response.streaming_content)

    return download


@pytest.fixture
def rows(fetch):
    return lambda person, what, **query: [json.loads(line) for line in fetch(person, what, **query).splitlines()]
