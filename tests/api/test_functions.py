"""Each tool as a function, on arrays and on names."""

import inspect

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import rocwise
from tests.contract import examples

TABLE = examples.table()[["ill", "grade", "a", "b", "site", "subject"]]
PLAIN = TABLE.drop(columns="subject")
AUC = rocwise.run(
    "roc_curve", data=PLAIN, column_mapping={"actual": "ill", "score": "a"}
).values.auc
PROBABILITIES = np.c_[1 - TABLE.a, TABLE.a]


@pytest.mark.parametrize(
    "kind",
    [list, tuple, np.asarray, pd.Series, pl.Series, pa.array, lambda x: np.asarray(x)[:, None]],
)
def test_arrays_of_any_kind_give_what_names_do(kind):
    assert rocwise.roc_curve(kind(TABLE.ill.tolist()), kind(TABLE.a.tolist())).values.auc == AUC


@pytest.mark.parametrize(
    "kind", [pd.DataFrame, pl.from_pandas, pa.table, lambda x: pl.from_pandas(x).lazy()]
)
def test_names_and_arrays_mix_beside_any_frame(kind):
    frame = kind(PLAIN)
    assert rocwise.roc_curve("ill", "a", data=frame).values.auc == AUC
    mixed = rocwise.roc_curve("ill", TABLE.a.to_numpy(), group="site", data=frame)
    assert (mixed.values.auc, mixed.values.n_subgroups) == (AUC, 3)


@pytest.mark.parametrize("call", examples.CALLS[::3], ids=examples.name)
def test_every_role_takes_values_as_it_takes_a_name(call):
    table = examples.table()
    arguments = examples.arguments(call, table)
    by_name = rocwise.run(call[0], **arguments)
    roles = {role: table[names] for role, names in arguments.pop("column_mapping", {}).items()}
    arguments.pop("data", None)
    assert getattr(rocwise, call[0])(**roles, **arguments).values == by_name.values


def test_gaps_in_a_list_are_gaps():
    outcome = ["yes", "no", None, "yes", "no", float("nan"), "no"]
    report = rocwise.roc_curve(outcome, np.ma.masked_equal([5, 1, 2, 4, 2, 3, 0], 0))
    assert report.data.rows_dropped == {"missing outcome": 2, "missing score": 1}


@pytest.mark.parametrize(
    "matrix", [PROBABILITIES, PROBABILITIES.tolist(), pd.DataFrame(PROBABILITIES)]
)
def test_a_matrix_of_probabilities_gives_that_of_the_positive_class(matrix):
    assert rocwise.roc_curve(TABLE.ill, matrix).values.auc == AUC
    assert rocwise.roc_curve("ill", matrix, data=PLAIN).values.auc == AUC


def test_the_positive_class_is_not_always_the_last():
    outcome = TABLE.ill.map({1: "case", 0: "control"})
    assert rocwise.roc_curve(outcome, PROBABILITIES[:, ::-1]).values.auc == AUC
    named = pd.DataFrame(PROBABILITIES, columns=["control", "case"])
    assert rocwise.roc_curve(outcome, named).values.auc == AUC
    outcome = TABLE.ill.map({1: "A", 0: "B"})
    with pytest.raises(rocwise.InputError, match="positive_class"):
        rocwise.roc_curve(outcome, PROBABILITIES[:, ::-1])
    assert rocwise.roc_curve(outcome, PROBABILITIES[:, ::-1], positive_class="A").values.auc == AUC


def test_the_probabilities_of_many_classes():
    matrix = np.c_[(1 - TABLE.a) * TABLE.b, (1 - TABLE.a) * (1 - TABLE.b), TABLE.a]
    frame = pd.DataFrame(matrix, columns=[*"xyz"]).assign(grade=TABLE.grade)
    named = rocwise.multiclass_auc("grade", [*"xyz"], data=frame, class_order=np.arange(3))
    assert rocwise.multiclass_auc(TABLE.grade, matrix).values.auc == named.values.auc
    assert (
        rocwise.roc_curve(TABLE.grade, matrix, positive_class=2, negative_classes=[0, 1]).values.auc
        == AUC
    )


@pytest.mark.parametrize(
    ("scores", "names"),
    [
        ({"new": PROBABILITIES, "old": TABLE.b}, ["new", "old"]),
        (TABLE[["a", "b"]], ["a", "b"]),
        ([TABLE.a, TABLE.b.rename("a")], ["a", "a (2)"]),
        (TABLE[["a", "b"]].to_numpy(), ["score 1", "score 2"]),
        ([TABLE.a.tolist(), TABLE.b.tolist()], ["score 1", "score 2"]),
        (pl.from_pandas(TABLE[["a", "b"]]), ["a", "b"]),
    ],
)
def test_several_scores(scores, names):
    curves = rocwise.compare_rocs(TABLE.ill, scores).values.curves
    assert ([each.name for each in curves], curves[0].auc) == (names, AUC)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"score": TABLE.a[::-1]}, "different indexes"),
        ({"score": TABLE.a, "group": TABLE.site.set_axis(TABLE.index + 1)}, "different indexes"),
        ({"score": pd.DataFrame(PROBABILITIES)[::-1]}, "different indexes"),
        ({"score": TABLE.a, "data": TABLE[::-1]}, "different indexes"),
        ({"score": TABLE.a.to_numpy()[1:]}, "119 rows"),
        ({"score": "a"}, "give its table as `data`"),
        ({"score": TABLE[["a", "b"]]}, "takes one column"),
        ({"score": 0.5}, "a list, an array or a Series"),
        ({"score": "mean_radius", "data": "example:breast_cancer"}, "cannot be matched"),
        ({"score": TABLE.a, "confidense": 0.9}, "Did you mean `confidence`"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(rocwise.InputError, match=message):
        rocwise.roc_curve(TABLE.ill, **arguments)


def test_tools_without_roles_are_functions_too():
    assert rocwise.describe_data(PLAIN).rows == 120
    assert rocwise.sample_size(auc=0.75).values.n_positive > 10
    typed = rocwise.evaluate_cutoff(table={"tp": 8, "fn": 2, "fp": 5, "tn": 15})
    assert typed.values.point.sensitivity.estimate == 0.8


def test_a_function_shows_its_parameters_and_an_unknown_one_is_no_attribute():
    assert [*inspect.signature(rocwise.roc_curve).parameters][:2] == ["actual", "score"]
    assert "compare_rocs" in dir(rocwise)
    with pytest.raises(AttributeError, match="roc_curve"):
        _ = rocwise.roc_curv
