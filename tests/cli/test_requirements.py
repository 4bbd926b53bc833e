import json

import pytest

from rocwise.cli import main

CALL = ["run", "roc_curve", "--data", "example:breast_cancer", "--actual", "diagnosis", "--json"]
CURVE = [*CALL, "--score", "mean_texture"]  # an AUC of 0.776 (0.734 to 0.812)
PAIR = ["run", "compare_rocs", *CURVE[2:], "--score", "mean_radius", "--margin"]


def required(words, *conditions):
    return main([*words, *(word for each in conditions for word in ("--require", each))])


@pytest.mark.parametrize(
    "condition",
    ["auc.low > 0.7", "auc>=.77", "values.auc.high<0.9", "band == fair", "data.n_positive = 212"],
)
def test_a_condition_that_holds(condition):
    assert required(CURVE, condition) == 0


def test_each_failure_is_named_and_the_answer_still_printed(capsys):
    assert required(CURVE, "auc.low > 0.8", "auc > 0.5", "pooled.auc.low != 0.5") == 3
    printed = capsys.readouterr()
    low = json.loads(printed.out)["values"]["auc"]["low"]
    assert printed.err.splitlines() == [
        f"rocwise: auc.low > 0.8 fails: auc.low is {low}.",
        "rocwise: pooled.auc.low != 0.5 fails: pooled.auc.low is undefined.",
    ]


@pytest.mark.parametrize("condition", ["subgroups.auc.low > 0", "subgroups.3.auc > 0"])
def test_an_empty_list_meets_nothing(condition):
    assert required(CURVE, condition) == 3


def test_a_list_must_meet_it_in_every_item(capsys):
    assert required([*PAIR, "0.3"], "comparisons.non_inferior", "curves.1.auc > 0.9") == 0
    assert required([*PAIR, "0.05"], "comparisons.0.non_inferior", "curves.auc > 0.9") == 3
    errors = capsys.readouterr().err
    assert "comparisons.0.non_inferior is false" in errors
    assert ("curves.0.auc.estimate is" in errors, "curves.1" in errors) == (True, False)


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("auc.lo > 0.7", "Did you mean `low`"),
        ("youden > 0", "youden has: cutoff"),
        ("auc.low", "with a number"),
        ("auc.low > 0.7 and ks > 0", "with a number"),
        ("band > fair", "by == or !="),
        ("auc.low => 0.7", "cannot read"),
        ("trace.units > 0", "names no figure"),
    ],
)
def test_a_slip_is_bad_input_and_no_pass(capsys, condition, message):
    assert required(CURVE, condition) == 2
    assert message in capsys.readouterr().err
