"""Run what is not yet cached, then rewrite the tables and the plot of docs/akasaki-2021.md."""

import argparse
import re
import shutil
from pathlib import Path

from benchmarks.datasets import require_data
from benchmarks.typing import tables
from benchmarks.typing.plots import plot_bag_sizes
from benchmarks.typing.systems import TITLES, cache_folder

DOCS = Path(__file__).resolve().parents[2] / "docs"
TABLES = {
    "data": tables.data_table,
    "english": lambda: tables.table_3("en"),
    "japanese": lambda: tables.table_3("ja"),
    "ablation": tables.ablation_table,
    "errors": tables.errors_table,
    "selection": tables.selection_table,
    "selectors": tables.selector_table,
}


def _fresh_table(match: re.Match[str]) -> str:
    table = TABLES[match["name"]]()
    print(table, end="\n\n", flush=True)
    return f"<!-- table: {match['name']} -->\n{table}\n<!-- end -->"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.typing", description=__doc__)
    parser.add_argument("--redo", nargs="+", default=[], choices=TITLES, help="run these systems again")
    arguments = parser.parse_args()
    require_data()
    for folder in map(cache_folder, arguments.redo):
        if folder.exists():
            shutil.rmtree(folder)
    page = DOCS / "akasaki-2021.md"
    text = page.read_text(encoding="utf-8")
    page.write_text(re.sub(r"(?s)<!-- table: (?P<name>\w+) -->.*?<!-- end -->", _fresh_table, text), encoding="utf-8")
    plot_bag_sizes(DOCS / "images" / "akasaki-bag-size.png")


if __name__ == "__main__":
    main()
