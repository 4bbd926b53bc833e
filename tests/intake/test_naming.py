"""`labels`, and the filter in words."""

import pandas as pd
import pytest

import rocwise
from tests.contract import examples

TABLE = examples.table()[["ill", "a", "b", "site", "turn"]].rename(columns={"turn": "sex"})


def run(tool="roc_curve", roles=None, **arguments):
    mapping = {"actual": "ill"} | (roles or {"score": "a"})
    return rocwise.run(tool, **{"data": TABLE, "column_mapping": mapping} | arguments)


def test_a_named_outcome_of_ones_and_zeros_is_the_event_itself():
    report = run(labels={"ill": "sepsis", "a": "CRP (mg/L)"})
    assert report.narrative.startswith("For detecting sepsis, CRP (mg/L) has an AUC of")
    assert report.values.youden.rule.startswith("CRP (mg/L) >= ")
    assert report.data.positive_class == "1"


def test_a_class_that_two_columns_have_is_refused_until_it_is_said_whose():
    roles = {"score": "a", "group": "sex"}
    with pytest.raises(rocwise.InputError, match='"sex=1"'):
        run(roles=roles, labels={"1": "Male"})
    report = run(roles=roles, labels={"sex=1": "Male", "sex=0": "Female", 1: "Septic"})
    assert [row.name for row in report.values.subgroups] == ["Female", "Male"]
    assert 'ill "Septic"' in report.narrative


@pytest.mark.parametrize("labels", [{"a": "X", "b": "X"}, {"a": "b"}, {"north": "south"}])
def test_two_things_cannot_share_a_name(labels):
    with pytest.raises(rocwise.InputError, match="would give two"):
        run("compare_rocs", {"scores": ["a", "b"], "group": "site"}, labels=labels)


def test_an_argument_names_a_column_as_the_table_does():
    report = run("compare_rocs", {"scores": ["a", "b"]}, labels={"a": "b", "b": "a"}, reference="a")
    (pair,) = report.values.comparisons
    assert (pair.second, pair.difference.estimate < 0) == ("b", True)


def test_a_formula_is_for_the_table():
    roles = {"scores": ["a", "b"], "baseline": ["site"]}
    labelled = run("combine_markers", roles, labels={"a": "A", "west": "W"}, resamples=100)
    assert labelled.values.formula == run("combine_markers", roles, resamples=100).values.formula
    assert labelled.values.terms[-1].name == "site: W"


def test_the_filter_and_the_reasons_are_in_the_readers_words():
    table = TABLE.assign(a=TABLE.a.mask(TABLE.index < 12))
    conditions = [
        {"column": "site", "op": "in", "value": ["north", "west"]},
        {"column": "sex", "op": "!=", "value": 1},
        {"column": "b", "op": "present"},
    ]
    labels = {"north": "Leeds", "sex=1": "Male", "a": "CRP", "1": "Septic"}
    data = run(data=table, filter=conditions, labels=labels).data
    assert data.filter == 'site is "Leeds" or "west", sex is not "Male" and b is known'
    assert data.rows_dropped == {"missing CRP": 4}


def test_a_label_stays_text():
    condition = {"column": "site", "op": "!=", "value": "<b>"}
    report = run(data=TABLE.replace("west", "<b>"), labels={"a": "[x](y) *b*"}, filter=condition)
    assert "`[x](y) *b*` has an AUC" in report.narrative
    assert '"`<b>`"' in report.narrative


def test_ordered_levels_are_renamed_and_still_name_a_cutoff():
    table = pd.DataFrame({"ill": [0, 0, 1, 0, 1, 1] * 5, "a": [*"llmmhh"] * 5})
    report = run(
        "evaluate_cutoff", data=table, score_levels=[*"lmh"], cutoff="m", labels={"m": "medium"}
    )
    assert report.values.point.rule == "a is medium or higher"
