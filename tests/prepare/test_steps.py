import json
import shlex

import pandas as pd
import pytest

from rocwise.cli import main
from rocwise.core.workspace import Limits, Workspace
from rocwise.plugin import InputError
from rocwise.tools.discovery import discover_tools
from tests import loading
from tests.loading import load
from tests.prepare.shaping import refusal, shaped

TOOLS = discover_tools().tools
LONG = "patient,model,risk,y\np1,a,0.1,0\np1,b,0.2,0\np2,a,0.7,1\np2,b,0.6,1\n,a,0.5,1\n"
SPREAD = {"spread": "risk", "by": "model", "id": ["patient"]}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/scores.csv").write_text("patient,s\n1,0.2\n2,0.9\n3,0.4\n4,0.5\n5,0.8\n")
    (tmp_path / "data/outcomes.csv").write_text("nr;y\n4;no\n2.0;yes\n 1;no\n5;yes\n9;no\n")
    (tmp_path / "secret.csv").write_text("patient,y\n1,0\n")
    return tmp_path / "data"


def test_a_row_without_a_match_is_counted_and_is_no_negative(folder):
    step = {"join": "outcomes.csv", "on": {"patient": "nr"}}
    cohort, data = load("scores.csv", Workspace((folder,), confined=True), prepare=[step])
    assert sorted(zip(cohort.scores[0], cohort.outcome, strict=True)) == [
        (0.2, False),
        (0.5, False),
        (0.8, True),
        (0.9, True),
    ]
    assert "1 of 5 rows found no match" in data.prepared[0].words
    assert sum(data.rows_dropped.values()) == 1


@pytest.mark.parametrize("path", ["../secret.csv", "../*.csv", ".."])
def test_a_joined_file_obeys_the_data_folders(folder, path):
    step = {"join": path, "on": ["patient"]}
    workspace = Workspace((folder,), confined=True)
    assert "outside the data folders" in refusal("scores.csv", step, workspace=workspace)


def test_a_join_never_repeats_rows():
    twice = pd.DataFrame({"k": [1, 1, 2], "y": [0, 1, 1]})
    assert "would repeat rows" in refusal(twice[["k"]], {"join": twice, "on": ["k"]})


def test_the_command_of_a_report_reproduces_it(folder, capsys):
    steps = [
        {"join": str(folder / "outcomes.csv"), "on": {"patient": "nr"}},
        {"derive": "t", "as": "CASE WHEN y = 'yes' THEN -s ELSE \"s\" END"},
    ]
    arguments = {"data": str(folder / "scores.csv"), "prepare": steps}
    arguments["column_mapping"] = {"actual": "y", "score": "t"}
    report = TOOLS["roc_curve"].call(arguments, Workspace.local())
    assert "t was derived as" in report.narrative
    main([*shlex.split(report.structured()["cards"][-1]["command"])[1:], "--json"])
    again = json.loads(capsys.readouterr().out)
    assert (again["values"], again["data"]) == tuple(
        report.structured()[part] for part in ("values", "data")
    )


def test_spread_keeps_constant_columns_and_accounts_for_rows_without_a_key():
    cohort, data = load(LONG, scores=["a", "b"], prepare=[SPREAD])
    assert sorted(zip(cohort.outcome, *cohort.scores, strict=True)) == [
        (0, 0.1, 0.2),
        (1, 0.7, 0.6),
    ]
    (step,) = data.prepared
    assert (step.rows_before, step.rows_after, step.rows_dropped) == (5, 2, 1)


def test_an_outcome_that_varies_within_a_key_is_refused():
    with pytest.raises(InputError, match=r"Step 1 .* `y` varies within patient"):
        load(LONG + "p3,a,0.3,0\np3,b,0.3,1\n", score="a", prepare=[SPREAD])


def test_two_rows_for_one_cell_are_refused():
    assert "several rows for one `model`" in refusal(LONG + "p1,A,0.3,0\n", SPREAD)


def test_any_event_is_unknown_where_the_only_doubt_is_a_gap():
    table = "k,e\n1,0\n1,\n2,1\n2,\n3,0\n"
    found = shaped(table, {"summarise": {"any": "max(e)"}, "by": ["k"]}).sort_values("k")
    assert found["any"].fillna(-1).tolist() == [-1, 1, 0]


def test_bands_are_groups_in_the_order_of_their_values():
    table = "y,s\n" + "\n".join(f"{at % 2},{at * 7}" for at in range(30))
    cohort, _ = load(table, group="b", prepare=[{"derive": "b", "as": "bands(s, 20, 100)"}])
    assert cohort.context.groups == ("<20", "20 to <100", ">=100")


def test_limits():
    assert "at most 50 steps" in loading.refusal(LONG, prepare=[{"derive": "x", "as": "1"}] * 51)
    small = Workspace((), limits=Limits(rows=8))
    assert "row count" in refusal(LONG, {"stack": ["risk", "y"]}, workspace=small)


def test_identifiers_never_become_the_names_of_columns():
    assert "p1" not in refusal(
        LONG + "p3,a,0.3,0\n", {"spread": "risk", "by": "patient", "id": ["model"]}
    )
    assert "looks like identifiers" in refusal(LONG, {"transpose": "patient"})


@pytest.mark.parametrize(("other", "unmatched"), [("7", 0), ("007", 1), ("+7", 1), ("0x7", 1)])
def test_keys_that_are_text_match_as_they_are_written(other, unmatched):
    scores = pd.DataFrame({"k": ["7", "8", "9"], "s": [1, 2, 3]})
    step = {"join": pd.DataFrame({"k": [other, "8", "9"], "y": [1, 0, 1]}), "on": ["k"]}
    assert sum(load(scores, prepare=[step])[1].rows_dropped.values()) == unmatched
