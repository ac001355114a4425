import csv
import io
import re

import pytest

from annotation.reports.wording import REASONS, SHORT_REASONS
from modeling.agreement.estimate import EXPLANATIONS

NAME = "=1+1 <b>\\input{x}\n& more"


@pytest.fixture
def download(study, answered):
    campaign = answered("yyy", "nnn", "yyn", "y", name=NAME)
    study.ann.user.username = "@ann"
    study.ann.user.save()

    def fetch(extension):
        response = study.judge.get(f"/p/study/campaigns/{campaign.pk}/report.{extension}")
        assert response["Content-Disposition"].startswith("attachment")
        assert "(items: 3; answers: 9; annotators: 3;" in response.text
        return response.text

    return fetch


def test_csv_holds_the_figures_and_no_formula(download):
    rows = {(row["section"], row["group"], row["measure"]): row for row in csv.DictReader(io.StringIO(download("csv")))}
    assert float(rows["pooled", "", "fleiss_kappa"]["value"]) == pytest.approx(0.55)
    assert rows["annotator", "'@ann", "answers"]["value"] == "4"
    assert rows["about", "", "campaign"]["note"] == f"'{NAME}"


def test_latex_is_plain_ascii_and_keeps_users_text_in_a_comment(download):
    body = "\n".join(line for line in download("tex").splitlines() if not line.startswith("%"))
    assert "Fleiss' kappa & 0.550 & [$-$1.000, 1.000] & 3 & 1" in body
    assert body.isascii()
    assert not re.search(r"input|more &|& more|(?<!\\)%", body)


def test_html_needs_no_other_file(download):
    page = download("html")
    assert "--accent" in page and "<svg" in page and "&lt;b&gt;" in page
    assert not re.search(r"href=|src=|url\(|<script|<b>", page)


def test_every_reason_has_its_wording():
    assert REASONS == EXPLANATIONS
    assert SHORT_REASONS.keys() == EXPLANATIONS.keys()
