import numpy as np
import pandas as pd
import pyreadstat
import pytest

from rocwise.intake.codes import likely_codes
from tests.loading import load, refusal, with_scores

MEASURED = [20 + at / 3 for at in range(40)]
AGES = [*range(18, 86)]


@pytest.mark.parametrize(
    ("others", "codes"),
    [
        (MEASURED, [999]),
        (MEASURED, [998, 999]),
        (MEASURED, [888]),
        (MEASURED, [999.9]),
        (MEASURED, [-9]),
        (MEASURED, [-1]),
        (MEASURED, [-9, -8, -1]),
        (MEASURED, [-999, 999]),
        ([*MEASURED, 600], [999]),
        ([*MEASURED, np.inf], [999]),
        ([-2.5, -1, 0.3, 2.1], [-9]),
        ([-2.5, -1, 0.3, 2.1], [-99]),
        ([*range(11)], [-1]),
        ([1, 2, 3, 4, 5], [8, 9, 9]),
        (AGES, [99, 99, 99]),
    ],
)
def test_codes_at_either_end_are_found(others, codes):
    assert set(likely_codes(np.array([*others, *codes], dtype=float))) == set(codes)


@pytest.mark.parametrize(
    "values",
    [
        [*MEASURED, 412.7],
        [*AGES, 99],
        [*range(100)],
        [*range(0, 100, 10), 99, 99, 99],
        [3, 10, 99, 99, 99, 100],
        [-1, -0.4, *MEASURED],
        [-1, 0, 1] * 5,
        [-1, 1] * 5,
        [*range(-5, 30)] * 3,
        [*range(1, 10)] * 3,
        [1, 5, 9] * 3,
        [999],
    ],
)
def test_outliers_and_scales_are_no_codes(values):
    assert likely_codes(np.array(values, dtype=float)) == []


def test_one_code_in_a_long_column_is_found_and_a_long_tail_is_not():
    values = np.random.default_rng(0).uniform(0, 30, 200_000)
    values[1] = 99
    assert likely_codes(values) == [99]
    values[2] = 98.5
    assert likely_codes(values) == []


def test_a_code_is_refused_until_the_call_settles_it():
    table = with_scores(*MEASURED, 998, 999)
    assert '`missing_values` to `{"s": [998, 999]}`' in refusal(table)
    assert "holds 998," in refusal(table, keep_values=[999])
    assert load(table, missing_values=[998], keep_values={"S": 999})[1].rows_used == 41
    assert "in both" in refusal(table, missing_values=[999], keep_values=[999])


def test_a_list_spares_counts_and_identifiers():
    table = "y,s,n,who,patient_id\n1,2,99,1,1\n0,1,5,99,99\n0,99,4,2,2\n"
    given = {"count": "n", "cluster": "who", "missing_values": [99]}
    given["filter"] = [{"column": "patient_id", "op": ">", "value": 0}]
    assert load(table, **given)[0].count.tolist() == [99, 5]


@pytest.mark.parametrize("missing", [{"S": [99]}, '{"s": 99}', ['{"s": ["99"]}']])
def test_an_object_names_its_columns(missing):
    table, old = "y,s,age\n1,2,99\n0,1,99\n0,99,99\n", [{"column": "age", "op": ">", "value": 50}]
    assert load(table, missing_values=missing, filter=old)[1].rows_dropped == {"missing s": 1}


def test_a_slip_in_a_column_is_refused():
    assert "no column `t`" in refusal(with_scores(1, 2), missing_values={"t": [99]})


@pytest.fixture(params=["sav", "dta"])
def survey(request, tmp_path):
    frame = pd.DataFrame({"y": [1, 2, 1, 2, 9], "s": [3, 1, 4, 2, 2], "sex": [1, 2, 1, 1, 2]})
    labels = {"y": {1: "Ill", 2: "Well", 9: "Unsure"}, "s": {4: "No answer"}, "sex": {1: "Female"}}
    path = tmp_path / f"survey.{request.param}"
    getattr(pyreadstat, f"write_{request.param}")(frame, path, variable_value_labels=labels)
    return path


def test_a_code_labelled_as_no_answer_is_refused(survey):
    given = {"positive_class": 1, "negative_classes": [2]}
    assert '4 ("No answer")' in refusal(survey, **given)
    assert load(survey, keep_values=["no answer"], **given)[1].rows_used == 4


@pytest.mark.parametrize("missing", [[4, 9], ["No answer", "unsure"]])
def test_a_code_and_its_label_name_each_other(survey, missing):
    both = [{"column": "sex", "op": "in", "value": ["female", 2]}]
    _, summary = load(survey, positive_class=1, missing_values=missing, filter=both)
    assert (summary.positive_class, summary.n_positive, summary.n_negative) == ("Ill", 1, 2)
    assert summary.cases_dropped.model_dump() == {"positive": 1, "negative": 0, "unknown": 1}


def regions(*labels):
    return "y,s,g\n" + "".join(f"{at % 2},{at},{each}\n" for at, each in enumerate(labels * 2))


@pytest.mark.parametrize("use", [{"group": "g"}, {"filter": [{"column": "g", "op": "present"}]}])
def test_na_among_abbreviations_is_in_doubt(use):
    table = regions("EU", "NA", "APAC")
    assert "`keep_values`" in refusal(table, **use)
    kept, dropped = (
        load(table, **use, **{way: ["NA"]}) for way in ("keep_values", "missing_values")
    )
    assert (kept[1].rows_used, kept[0].context.has_ungrouped) == (6, False)
    assert dropped[1].rows_used == 4 or dropped[0].context.has_ungrouped


@pytest.mark.parametrize("others", [("F", "M"), ("YES", "NO"), ("EU", "Asia")])
def test_na_among_other_labels_is_missing(others):
    assert load(regions(*others, "NA"), group="g")[0].context.has_ungrouped


def test_identifiers_that_differ_in_letter_case():
    table, one = regions("a7", "A7", "b"), [{"column": "g", "op": "in", "value": ["a7", "b"]}]
    assert "`read_options.id_case`" in refusal(table, cluster="g")
    for case, clusters, rows in (("matters", 3, 4), ("ignored", 2, 6)):
        given = {"cluster": "g", "read_options": {"id_case": case}}
        assert load(table, **given)[1].n_clusters == clusters
        assert load(table, filter=one, **given)[1].rows_used == rows
    assert load(regions("a7", " a7 ", "b"), cluster="g")[1].n_clusters == 2
