"""The one client and the one stopwatch that every tool gets."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

import numpy as np
import requests

Figures = dict[str, Any]


class Browser(requests.Session):
    """Keeps cookies and connections as a browser does. Any status but success raises."""

    def __init__(self, root: str) -> None:
        super().__init__()
        self.root, self.trust_env = root, False

    def send_to(self, method: str, path: str, **options: Any) -> requests.Response:
        response = self.request(method, self.root + path, timeout=600, **options)
        response.raise_for_status()
        return response

    def submit(self, path: str, **fields: Any) -> requests.Response:
        """Open a Django form and send it."""
        self.send_to("GET", path)
        return self.send_to("POST", path, data=fields | {"csrfmiddlewaretoken": self.cookies["csrftoken"]})


class Annotator(Protocol):
    def cycle(self) -> None:
        """Answer the item on the screen and get the next. Raise RequestException if that fails."""


def milliseconds(seconds: Sequence[float]) -> Figures:
    median, p95 = np.percentile(seconds or [np.nan], [50, 95]) * 1000
    return {"median_ms": round(float(median), 1), "p95_ms": round(float(p95), 1)}


def label(annotators: Sequence[Annotator], until: Callable[[float], bool]) -> Figures:
    """All cycle without a pause, until `until` accepts the seconds that have passed. A failed cycle does not count."""
    waits: list[float] = []
    errors: list[Exception] = []
    start = time.perf_counter()

    def work(annotator: Annotator) -> None:
        while not until(time.perf_counter() - start):
            began = time.perf_counter()
            try:
                annotator.cycle()
                waits.append(time.perf_counter() - began)
            except requests.RequestException as error:
                errors.append(error)

    with ThreadPoolExecutor(len(annotators)) as pool:
        list(pool.map(work, annotators))
    rate = round(len(waits) / (time.perf_counter() - start), 1)
    return {
        "per_second": rate,
        **milliseconds(waits),
        "max_ms": round(max(waits, default=0) * 1000),
        "errors": len(errors),
    }


def alone_then_together(annotators: Sequence[Annotator], seconds: float) -> Figures:
    alone = label(annotators[:1], lambda passed: passed > seconds / 5)
    return {"alone": alone, "team": label(annotators, lambda passed: passed > seconds)}
