import json
import math

import pytest

from benchmarks.agreement import DATA, read_rows
from modeling.agreement import libraries
from modeling.agreement.ratings import Ratings
from modeling.agreement.summary import by_annotator, by_label

FOLDER = DATA / "agreement"
if not FOLDER.exists():
    pytest.skip("The published agreement tables are not in ../shared/data.", allow_module_level=True)

OUR_NAMES = {
    "fleiss_kappa": "fleiss_kappa",
    "scott_pi": "fleiss_kappa",
    "fleiss_kappa_category": "category_kappa",
    "alpha_nominal": "krippendorff_alpha",
    "gwet_ac1": "gwet_ac1",
    "percent_agreement": "percent_agreement",
    "cohen_kappa": "cohen_kappa",
}
PUBLISHED = [
    pytest.param(name, published, id=f"{name}-{published['measure']}")
    for name, table in json.loads((FOLDER / "expected.json").read_text()).items()
    for published in table["published"]
    if published["measure"] in OUR_NAMES and not published.get("superseded")
]
# These sources divide a variance by n where the raw-ratings formula divides by n - 1.
FROM_TWO_WAY_TABLES = {"gwet_abstractors", "cohen_sas"}


def ours(name, published):
    ratings = Ratings.from_rows(read_rows(FOLDER / f"{name}.csv"))
    report = by_label(ratings)
    if "category" in published:
        return next(row["kappa"] for row in report["categories"] if row["label"] == published["category"])
    if published["measure"] == "cohen_kappa":
        return by_annotator(ratings)["cohen_kappa"][0]
    return report[OUR_NAMES[published["measure"]]]


@pytest.mark.parametrize("max_cells", [10**6, 0], ids=["libraries", "own"])
@pytest.mark.parametrize(("name", "published"), PUBLISHED)
def test_the_value_is_reproduced(name, published, max_cells, monkeypatch):
    monkeypatch.setattr(libraries, "MAX_CELLS", max_cells)
    monkeypatch.setattr(libraries, "MAX_CUBE_CELLS", max_cells)
    assert ours(name, published)["value"] == pytest.approx(published["value"], abs=published["tol"])


@pytest.mark.parametrize(("name", "published"), [case for case in PUBLISHED if "se" in case.values[1]])
def test_the_standard_error_is_reproduced(name, published):
    estimate = ours(name, published)
    se, items, lone = estimate["se"], estimate["items"], estimate["items_left_out"]
    if name in FROM_TWO_WAY_TABLES:
        assert se * math.sqrt((items - 1) / items) == pytest.approx(published["se"], abs=5e-5)
    elif (name, published["measure"]) == ("gwet_distrib6raters", "alpha_nominal"):
        # irrCAC's function for counts gives 0.08243, and its function for raw ratings this.
        assert se == pytest.approx(0.08119, abs=1e-5)
    elif lone and published["measure"] != "alpha_nominal":
        # irrCAC also counts the variation in the number of items with a single answer.
        assert 0.75 * published["se"] < se < published["se"]
    else:
        assert se == pytest.approx(published["se"], abs=6e-4)
        if not lone:
            assert [estimate["low"], estimate["high"]] == pytest.approx(published["ci95"], abs=6e-4)
