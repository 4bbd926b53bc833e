"""A table in a database gives the answer, or the refusal, that it gives as a file."""

import re

import pytest

from tests.databases.tables import ODD_LABELS, ODD_OUTCOME, ODD_SCORE, TABLES

FINE = sorted(TABLES["cases"]["fine"].to_pylist()[:40])
USUAL = {"actual": "status", "score": "score", "missing_values": [-999, 999]}
RISK = {"actual": "sick", "score": "risk"}
PAIR = {"actual": "sick", "scores": ["score", "exact"], "keep_values": [-999]}


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, item in items for at, leaf in leaves(item, f"{path}/{key}").items()}


def assert_same(lab, tool, table="cases", **given):
    counted, read = (
        lab.call(tool, data, **given).model_dump(exclude={"cards": True, "data": {"source"}})
        for data in (f"lab:{table}", f"{table}.parquet")
    )
    assert leaves(counted) == {
        path: pytest.approx(leaf, rel=1e-9) if isinstance(leaf, float) else leaf
        for path, leaf in leaves(read).items()
    }
    return counted


def where(*conditions):
    return [dict(zip(("column", "op", "value"), each, strict=False)) for each in conditions]


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("roc_curve", USUAL),
        ("roc_curve", USUAL | {"group": "site", "count": "n"}),
        ("roc_curve", USUAL | {"cluster": "subject", "direction": "lower"}),
        ("roc_curve", USUAL | {"ci_method": "bootstrap"}),
        ("roc_curve", {"actual": "SICK", "score": "single"}),
        ("roc_curve", {"actual": "sick", "score": "written", "group": "day"}),
        ("roc_curve", {"actual": "status", "score": "sick"}),
        ("roc_curve", RISK | {"score": "level", "score_levels": ["None", "mild", "Severe"]}),
        ("roc_curve", RISK | {"actual": "grade", "positive_class": [2, 3], "negative_classes": 0}),
        ("roc_curve", {"actual": ODD_OUTCOME, "score": ODD_SCORE, "group": "n_rows"}),
        ("optimal_cutoff", USUAL | {"score": "exact", "group": "site"}),
        ("optimism_correct", USUAL),
        ("compare_rocs", PAIR),
        ("compare_rocs", PAIR | {"cluster": "subject"}),
        ("compare_rocs", USUAL | {"group": "site"}),
        ("partial_auc", USUAL),
        ("evaluate_cutoff", PAIR | {"cutoffs": [0.5, 1.07]}),
        ("precision_recall", USUAL),
        ("calibration", RISK),
        ("decision_curve", RISK),
        ("roc_curve", RISK | {"weight": "n", "stratum": "level"}),
        ("roc_curve", RISK | {"time": "fine", "horizon": 0.5}),
        ("roc_curve", RISK | {"fold": "level"}),
        ("precision_recall", RISK | {"amount": "fine"}),
        ("combine_markers", {"actual": "sick", "scores": ["risk", "fine"], "resamples": 100}),
        (
            "multiclass_auc",
            USUAL | {"actual": "grade", "score": "age", "class_order": [0, 1, 2, 3]},
        ),
    ],
)
def test_every_tool_answers_as_for_the_file(lab, tool, given):
    assert_same(lab, tool, **given)


@pytest.mark.parametrize(
    "conditions",
    [
        [("site", "=", " NORTH ")],
        [("site", "in", [2, "na"])],
        [("site", "!=", "south"), ("age", ">=", 40), ("age", "<", 70.5)],
        [("site", "missing")],
        [("age", "not_in", [30, 31, 32]), ("exact", ">", 0.07)],
        [("age", ">", 50), ("score", "present")],
        [("single", "<=", 0.7), ("single", "!=", 0.1)],
        [("written", "<", 6)],
        [("fine", ">=", FINE[0]), ("fine", "not_in", FINE[1:])],
        [("day", ">", "2024-01-10"), ("seen", "<=", "2024-06-01")],
        [("seen", ">=", "2024-04-01T06:00"), ("day", "!=", "2024-01-03")],
        [("zoned", ">", "2024-04-01"), ("zoned", "<=", "2024-07-01T12:00")],
        [("subject", "!=", str(2**60 + 7))],
        [("n_rows", "in", ODD_LABELS[:2]), (ODD_SCORE, ">", -1)],
        [("n_rows", "in", ODD_LABELS[2:4])],
        [("n_rows", "!=", ODD_LABELS[4])],
    ],
    ids=lambda conditions: " ".join(each[0] for each in conditions),
)
def test_a_filter_means_what_it_means_for_the_file(lab, conditions):
    report = assert_same(lab, "roc_curve", **USUAL, filter=where(*conditions))
    assert report["data"]["rows_filtered"] > 0


def test_a_class_may_be_named_though_the_filter_removed_it(lab):
    sides = {"positive_class": "late", "negative_classes": ["a", "b"]}
    conditions = where(("stage", "!=", "b"))
    assert_same(lab, "roc_curve", actual="stage", score="risk", filter=conditions, **sides)


def test_a_filter_on_numbers_brings_back_no_distinct_values(lab):
    given = {
        "actual": "y",
        "score": "subject",
        "filter": where(("plain", ">", 0), ("subject", "<", 90)),
    }
    assert_same(lab.limited(database_rows=200), "roc_curve", "many", **given)


def test_a_table_in_another_schema(lab):
    assert assert_same(lab, "roc_curve", "other.cases", **USUAL)["data"]["rows_read"] == 80
    assert lab.call("roc_curve", "LAB:Other.Cases", **USUAL).data.rows_read == 80


@pytest.mark.parametrize(
    "given",
    [
        {"score": "scor"},
        {"score": "level"},
        {"actual": "grade"},
        {"count": "risk"},
        {"filter": where(("site", "=", "' OR 1=1 --"))},
        {"filter": where(("age", ">", 200))},
        {"filter": where(("sick", "=", True)), "actual": "sick"},
    ],
    ids=str,
)
def test_refusals_are_the_files(lab, given):
    counted, read = (
        lab.refusal("roc_curve", data, **USUAL | given) for data in ("lab:cases", "cases.parquet")
    )
    # A file's refusal also points to the first bad row.
    example = re.compile(r"holds .*?(?=; \d|\. `)")
    assert example.sub("", counted) == example.sub("", read)
    assert "data row" not in counted


def test_an_empty_table(lab):
    for conditions in ([], where(("age", ">", 1))):
        assert "no rows" in lab.refusal("roc_curve", "lab:vacant", **USUAL, filter=conditions)
