"""Wikipedia and Wikidata on a loopback port, written from their documented contracts."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from annotation.lookup import client

AGENT = re.compile(r"\S+/\S+ \(\S+\) \S+/\S+")


def error(code):
    return {"error": {"code": code}}


@dataclass
class Wiki:
    pages: dict = field(default_factory=dict)  # title: (timestamp of the first revision, page properties)
    redirects: dict = field(default_factory=dict)
    items: dict = field(default_factory=dict)  # id: claims
    item_redirects: dict = field(default_factory=dict)
    faults: dict = field(default_factory=dict)  # number of the request: (status, headers, body)
    properties_per_reply: int = 50
    requests: list = field(default_factory=list)
    times: list = field(default_factory=list)

    def article(self, title, created="2025-03-02T23:59:00Z", **claims):
        item = f"Q{900 + len(self.items)}"
        self.pages[title], self.items[item] = (created, {"wikibase_item": item}), claims
        return item

    def answer(self, path, params, agent):
        self.requests.append(params | {"path": path, "agent": agent})
        self.times.append(time.monotonic())
        if len(self.requests) in self.faults:
            return self.faults[len(self.requests)]
        if not AGENT.fullmatch(agent):
            return 403, {}, "Set a User-Agent."
        if len(params.get("titles", params.get("ids")).split("|")) > 50:
            return 200, {}, error("toomanyvalues")
        return 200, {}, self.entities(params) if path == "/wikidata" else self.query(params)

    def query(self, params):
        query, titles = {"normalized": [], "redirects": [], "pages": {}}, []
        for asked in params["titles"].split("|"):
            title = asked[0].upper() + asked[1:].replace("_", " ")
            if title != asked:
                query["normalized"].append({"from": asked, "to": title})
            while "redirects" in params and title in self.redirects:
                target, _, section = self.redirects[title].partition("#")
                query["redirects"].append({"from": title, "to": target} | ({"tofragment": section} if section else {}))
                title = target
            titles.append(title)
        existing = sorted(set(titles) & self.pages.keys())
        query["pages"] = {
            -n: {"ns": 0, "title": title, "missing": ""} for n, title in enumerate(titles, 1) if title not in existing
        }
        pages = [query["pages"].setdefault(n, {"ns": 0, "title": title}) for n, title in enumerate(existing, 1)]
        if params["prop"] == "revisions":
            oldest = (params.get("rvdir"), params.get("rvlimit")) == ("newer", "1")
            if oldest and len(pages) > 1:
                return error("invalidparammix")
            for page in pages:
                page["revisions"] = [{"timestamp": self.pages[page["title"]][0] if oldest else "2026-12-31T00:00:00Z"}]
            return {"continue": {"rvcontinue": "2|2", "continue": "||"}, "query": query}
        start = int(params.get("ppcontinue", 0))
        end = start + self.properties_per_reply
        for page in pages[start:end]:
            page["pageprops"] = self.pages[page["title"]][1]
        return {"query": query} | ({"continue": {"ppcontinue": end, "continue": "||"}} if end < len(pages) else {})

    def entities(self, params):
        entities = {}
        for item in params["ids"].split("|"):
            if not re.fullmatch(r"Q\d+", item):
                return error("no-such-entity")
            target = self.item_redirects.get(item, item)
            entity = {"claims": self.items[target]} if target in self.items else {"missing": ""}
            entities[item] = (
                entity | {"id": target} | ({"redirects": {"from": item, "to": target}} if target != item else {})
            )
        return {"entities": entities}


@pytest.fixture
def wiki(settings, monkeypatch):
    wiki = Wiki()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            status, headers, body = wiki.answer(url.path, dict(parse_qsl(url.query)), self.headers["User-Agent"])
            self.send_response(status if len(self.path) < 8000 else 414)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        root = f"http://127.0.0.1:{server.server_port}"
        settings.WIKIPEDIA_API, settings.WIKIDATA_API = root + "/{language}", root + "/wikidata"
        monkeypatch.setattr(client, "GAP_SECONDS", 0)
        yield wiki
        server.shutdown()
