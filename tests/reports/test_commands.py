import json

import pytest
from django.core.management import CommandError, call_command


@pytest.fixture
def run(tmp_path, capsys):
    def run_on(command, text, *options):
        path = tmp_path / "labels.csv"
        path.write_text(text)
        call_command(command, str(path), *options)
        return capsys.readouterr()

    return run_on


def test_labels_stay_text_an_empty_one_is_missing_and_the_last_repeat_counts(run):
    rows = "item,annotator,label\n1,a,nan\n1,b,nan\n01,a,007\n01,b,nan\n01,b,7\n01,c,\n"
    out, err = run("agreement", rows, "--json")
    found = json.loads(out)
    assert {row["label"]: row["answers"] for row in found["categories"]} == {"nan": 2, "007": 1, "7": 1}
    assert found["percent_agreement"]["value"] == 0.5
    assert found["rows_left_out"] == {"empty": 1, "repeated": 1}
    assert "empty label" in err and "The last one counts" in err


def test_an_undefined_figure_is_null_with_a_reason(run):
    rows = "item,annotator,label\n1,a,no\n1,b,no\n2,a,no\n2,b,no\n"
    found = json.loads(run("agreement", rows, "--json").out)
    assert found["fleiss_kappa"]["value"] is None
    assert found["fleiss_kappa"]["reason"] in run("agreement", rows).out


def test_values_that_differ_only_in_spelling_get_a_warning(run):
    err = run("agreement", "item,annotator,label\n1,a,Yes\n1,b.,yes\n2,a,caf\u00e9\n2,b,cafe\u0301\n").err
    assert err.splitlines() == [
        "'b.' and 'b' count as different annotators.",
        "'Yes' and 'yes' count as different labels.",
    ]


@pytest.mark.parametrize("command", ["agreement", "consensus"])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,annotator,label\n1,a,x\n2,,x\n", "line 3: annotator is missing"),
        ("item,annotator,label\n1,a,x,y\n", "line 2: it has 4 cells"),
        ("item,annotator,label\n", "holds no labels"),
        ("a,b,c\n1,2,3\n", "No column was found for item"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(run, command, text, message):
    with pytest.raises(CommandError, match=message):
        run(command, text)


def test_other_headings_can_be_named(run):
    out = run("consensus", "item,judge,call\n1,a,x\n", "--column=annotator=judge", "--column=label=call").out
    assert out.split()[1].startswith("1,x,")


def test_consensus_prints_a_label_and_a_confidence_for_each_item(run):
    rows = "item,annotator,label\n007,a,NA\n007,b,NA\n007,c,-1\n@2,a,-1\n@2,b,-1\n"
    header, first, second = (line.split(",") for line in run("consensus", rows).out.splitlines())
    assert (header, first[:2], second[:2]) == (["item", "label", "confidence"], ["007", "NA"], ["'@2", "-1"])
    assert 0.5 < float(first[2]) < float(second[2]) < 1
    assert run("consensus", rows, "--reliability").out.split()[1].startswith("a,0.7")


def test_a_project_gives_its_newest_campaign_with_answers_or_the_one_named(study, answered, report, capsys):
    campaign = answered("yyy", "nny")
    study.campaign(name="Next")
    capsys.readouterr()
    call_command("agreement", "--project=study", "--json")
    out, err = capsys.readouterr()
    assert json.loads(out)["fleiss_kappa"] == report(campaign)["fleiss_kappa"]
    assert "(Next)" in err
    call_command("agreement", "--project=study", "--campaign=Next")
    assert "There are no answers." in capsys.readouterr().out
    with pytest.raises(CommandError, match="does not name one campaign"):
        call_command("agreement", "--project=study", "--campaign=Last")
