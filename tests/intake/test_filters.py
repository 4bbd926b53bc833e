import pandas as pd
import pytest

from tests.loading import load, refusal, rows

TABLE = """y,s,sex,age,seen,code,smokes,dose
1,0,F,50,2024-01-31 14:00,007,true,5
0,1,f,51,2024-02-01,7,false,high
1,2,M,>89,2023-12-31,007,true,7
0,3,M,30,2024-01-05,007,true,6
1,4,F,70,2024-03-01,7,false,high
0,5,,NA,,7,true,high
1,6,,,,7,false,high
"""


def where(*conditions):
    return {
        "filter": [dict(zip(("column", "op", "value"), each, strict=False)) for each in conditions]
    }


@pytest.mark.parametrize(
    ("conditions", "kept"),
    [
        ([("sex", "=", "F")], [0, 1, 4]),
        ([("SEX", "!=", "f")], [2, 3]),
        ([("sex", "=", "F"), ("age", ">", 50)], [1, 4]),
        ([("age", ">=", "50")], [0, 1, 2, 4]),
        ([("age", "<", 51)], [0, 3]),
        ([("age", "<=", 51)], [0, 1, 3]),
        ([("age", "in", [30, 70.0, 99])], [3, 4]),
        ([("age", "not_in", [30, 70])], [0, 1, 2]),
        ([("age", "missing")], [5, 6]),
        ([("sex", "present")], [0, 1, 2, 3, 4]),
        ([("seen", "<=", "2024-01-31")], [0, 2, 3]),
        ([("seen", "<", "2024-01-31T12:00")], [2, 3]),
        ([("code", "=", "007")], [0, 2, 3]),
        ([("smokes", "=", False)], [1, 4, 6]),
        ([("smokes", "=", 0)], [1, 4, 6]),
        ([("dose", ">", 5), ("sex", "=", "M")], [2, 3]),
        ([("s", ">", 4)], [5, 6]),
    ],
)
def test_the_rows_that_meet_every_condition_are_kept(conditions, kept):
    cohort, summary = load(TABLE, **where(*conditions))
    assert cohort.scores[0].tolist() == kept
    assert (summary.rows_filtered, summary.rows_dropped) == (7 - len(kept), {})


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        (("sex", "!=", "female"), '"F" (3 rows)'),
        (("sex", "in", ["F", "X"]), 'names "X"'),
        (("sex", "!=", 1), "the labels that it holds"),
        (("sex", ">", "F"), "use `in`"),
        (("dose", ">", 5), '"high" in data row 2'),
        (("age", ">", 95), "cannot tell"),
        (("age", "<", 18), "No row is left"),
        (("age", "=", 30), "only one class"),
        (("sex", ">", "2024-01-01"), "no date with a day, a month and a year"),
        (("gender", "=", "F"), "no column `gender`"),
        (("age", "=", [1, 2]), "use `in`"),
    ],
)
def test_a_condition_that_cannot_be_trusted_is_refused(condition, cause):
    assert cause in refusal(TABLE, **where(condition))


def test_rows_removed_for_having_no_value_are_pointed_out():
    notes = load(TABLE, **where(("sex", "!=", "F")))[1].notes
    assert notes == ["The filter removed 2 rows for having no sex."]


def test_a_label_that_is_asked_for_is_no_gap():
    table = "y,s,region\n1,1,NA\n0,2,NA\n1,3,EU\n1,4,Asia\n"
    cohort, _ = load(table, group="region", **where(("region", "in", ["NA", "EU"])))
    assert cohort.context.groups == ("EU", "NA")


def test_typed_dates():
    frame = pd.DataFrame(
        {"y": [1, 0, 1], "s": [1, 2, 3], "at": pd.date_range("2024-01-01", periods=3, tz="UTC")}
    )
    assert rows(frame, **where(("at", ">", "2024-01-01"))) == [(False, 2), (True, 3)]
