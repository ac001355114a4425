"""What discovery finds, and the emerging score's accuracy: `python -m benchmarks.discovery`."""

import argparse
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby
from statistics import fmean

from sklearn.metrics import average_precision_score, f1_score

from benchmarks import datasets
from benchmarks.by_time import forward_splits
from modeling.data import Bag, Example
from modeling.discovery.register import Finding
from modeling.discovery.scout import Scout
from modeling.emergence.detector import Detector
from modeling.selector.model import WordSelector
from modeling.text import fold

LANGUAGES = {"news-en": "en", "tweets-en-stocks": "en", "news-ja": "ja", "titles-ja": "ja"}
LABELLED = ("news-en", "titles-ja")
TOP = 3000


def detect(detector: Detector, bags: Sequence[Bag]) -> list[float]:
    return detector.score(bags, WordSelector(detector.language).score(bags))


def print_detection(title: str, examples: Sequence[Example], scores: Sequence[float]) -> None:
    truth = [example.emerging is True for example in examples]
    precision, f1 = average_precision_score(truth, scores), f1_score(truth, [score >= 0.5 for score in scores])
    print(f"Emerging or not, {title:<10} n={len(truth)}  AP {precision:.2f}  F1 {f1:.2f}  chance {fmean(truth):.2f}")


def detection() -> None:
    examples = [example for example in datasets.entity_examples("en") if example.emerging is not None]
    tested: list[Example] = []
    scores: list[float] = []
    for train, test in forward_splits(examples, [example.bag.cutoff or date.max for example in examples]):
        detector = Detector("en")
        detector.fit(train, WordSelector("en").score([example.bag for example in train]))
        tested += test
        scores += detect(detector, [example.bag for example in test])
    print_detection("no labels", tested, detect(Detector("en"), [example.bag for example in tested]))
    print_detection("trained", tested, scores)
    japanese = detect(Detector("ja"), [example.bag for example in datasets.entity_examples("ja")])
    print(f"Of {len(japanese)} Japanese emerging names, {fmean(score >= 0.5 for score in japanese):.2f} score 0.5")


def search(stream: str, threshold: int | None) -> list[Finding]:
    scout, started = Scout(LANGUAGES[stream], threshold), time.process_time()
    for day, rows in groupby(datasets.stream_rows(f"{stream}*"), lambda row: row["created_at"][:10]):
        scout.read(date.fromisoformat(day), map(datasets.to_post, rows))
    found = scout.register.findings
    rising, senses = sum(not item.burst for item in found), sum(item.new_sense for item in found)
    print(f"{stream}, threshold {threshold or 'by volume'}: {time.process_time() - started:.0f} CPU-seconds")
    print(f"  {len(found)} entities, of which {rising} only rising and {senses} new senses")
    return found


def ranked(stream: str, found: Sequence[Finding]) -> list[tuple[float, Finding]]:
    """By the emerging score with no labels, on the day on which each was found."""
    timelines = datasets.timelines(f"{stream}*", [name for item in found for name in item.names])
    bags = []
    for item in found:
        posts = sorted(
            {post for name in item.names for post in timelines[name]}, key=lambda post: (post.time, post.text)
        )
        bag = datasets.bag_at(item.names[0], posts, item.day, homograph=item.new_sense)
        bags.append(replace(bag, aliases=tuple(item.names[1:])))
    return sorted(zip(detect(Detector(LANGUAGES[stream]), bags), found, strict=True), key=lambda pair: -pair[0])


def print_recall(title: str, stream: str, found: Sequence[Finding]) -> None:
    """A labelled name counts as found if it is an entity's name or one of its first five aliases."""
    days = {fold(name): item.day.isoformat() for item in found for name in item.names[:6]}
    rows = datasets.read_rows(datasets.DATA / "emerging" / datasets.ENTITY_FILES[LANGUAGES[stream]])
    labelled = [(days.get(fold(row["name"])), row["as_of"]) for row in rows if row.get("emerging")]
    ever = fmean(day is not None for day, _ in labelled)
    in_time = fmean(day is not None and day <= as_of for day, as_of in labelled)
    print(f"  Of {len(labelled)} labelled emerging names, {title}: {ever:.3f}, and by their as_of day {in_time:.3f}")


def radar(stream: str, threshold: int | None, show: str | None) -> None:
    found = search(stream, threshold)
    best = ranked(stream, found) if show is not None or len(found) > TOP else []
    if stream in LABELLED:
        print_recall("found", stream, found)
        if len(found) > TOP:
            print_recall(f"in the top {TOP}", stream, [item for _, item in best[:TOP]])
    for score, item in [pair for pair in best if show is not None and str(pair[1].day).startswith(show)][:100]:
        print(f"  {score:.2f} {item.day} {' / '.join(item.names)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=[*LANGUAGES, "score"], help="one stream, or the emerging score")
    parser.add_argument("--burst-posts", type=int, metavar="N", help="the threshold, which else follows the volume")
    parser.add_argument(
        "--show", nargs="?", const="", metavar="MONTH", help="list the top 100, as of 2023-09 or of all"
    )
    options = parser.parse_args()
    datasets.require_data()
    print("The labels are model-labelled.")
    for part in [options.only] if options.only else [*LANGUAGES, "score"]:
        if part == "score":
            detection()
        else:
            radar(part, options.burst_posts, options.show)
