"""How many posts each selector scores in a second of one core's time, tokenising included."""

import time

import torch

from benchmarks.datasets import homographs
from benchmarks.typing.runs import Result, cached
from benchmarks.typing.systems import DEFAULT, PAPER, cache_folder, default_selector, gru_selector
from modeling.data import BAG_LIMIT, Bag
from modeling.interfaces import Selector
from modeling.paper.tokens import tokenize


def _posts_per_second(selector: Selector, warm_up: list[Bag], bags: list[Bag]) -> float:
    selector.score(warm_up)
    start = time.process_time()
    selector.score(bags)
    return sum(len(bag.posts) for bag in bags) / (time.process_time() - start)


def _measure(language: str) -> Result:
    tokenize.cache_clear()
    timelines = homographs(language)
    warm_up, bags = ([Bag(item.name, item.posts[half::2][:BAG_LIMIT]) for item in timelines] for half in (0, 1))
    selectors = {DEFAULT: default_selector(language, 0), PAPER: gru_selector(language, 0)}
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    speeds = {system: _posts_per_second(selector, warm_up, bags) for system, selector in selectors.items()}
    torch.set_num_threads(threads)
    return speeds


def throughput(language: str) -> Result:
    return cached(cache_folder(DEFAULT) / f"throughput-{language}.json", lambda: _measure(language))
