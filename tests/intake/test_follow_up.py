"""How `time` is read, and how a table with follow-up is noticed without it."""

import pandas as pd
import pytest

import rocwise
from rocwise.intake import names

TABLE = pd.DataFrame(
    {
        "days": [1, 2, 3, 5, 5, 5, 6, 8, 9, 4],
        "status": [1, 0, 2, 1, 0, 2, 1, 0, 0, 1],
        "s": [9, 2, 4, 8, 1, 3, 5, 0, 6, 7],
    }
)
TWO_ENDS = TABLE.assign(status=TABLE.status % 2)


def run(table=TWO_ENDS, time="days", actual="status", **options):
    roles = {"actual": actual, "score": "s"} | ({"time": time} if time else {})
    return rocwise.run("roc_curve", data=table, column_mapping=roles, **options)


def test_an_event_at_the_horizon_is_a_case_and_censoring_there_a_control():
    data = run(TABLE, horizon=5, competing_classes=[2]).data
    assert data.follow_up.model_dump() == {
        "horizon": 5,
        "events": 3,
        "event_free": 4,
        "competing": 2,
        "censored": 1,
    }
    assert (data.n_positive, data.n_negative, data.rows_used) == (3, 6, 10)


def test_a_table_in_which_everyone_had_the_event_needs_no_other_label():
    assert run(TABLE.assign(status=1), horizon=4).data.prevalence == 0.4


def test_censored_is_the_negative_of_a_death():
    table = TWO_ENDS.assign(status=TWO_ENDS.status.map({0: "Censored", 1: "Dead"}))
    assert run(table, horizon=5).values == run(horizon=5).values


def test_dates_become_times_through_prepare():
    start = pd.Timestamp("2020-02-20")
    ends = (start + pd.to_timedelta(TABLE.days, "D")).dt.strftime("%Y-%m-%d")
    dated = TWO_ENDS.drop(columns="days").assign(start_date="2020-02-20", end_date=ends)
    with pytest.raises(rocwise.InputError, match=r"holds dates.*days_between"):
        run(dated, "end_date", horizon=5)
    step = {"derive": "days", "as": "days_between(start_date, end_date)"}
    assert run(dated, horizon=5, prepare=[step]).values == run(horizon=5).values
    assert run(dated, None, prepare=[step]).warnings[1].code == "possible_follow_up"


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (TWO_ENDS, {}, "needs `horizon`"),
        (TWO_ENDS, {"time": None, "horizon": 5}, "`horizon` needs `column_mapping.time`"),
        (TABLE, {"time": None, "competing_classes": [2]}, "`competing_classes` needs"),
        (TWO_ENDS, {"horizon": 10}, "Nobody was followed.*runs from 1 to 9"),
        (TWO_ENDS, {"horizon": 0.5}, "Nobody had the event.*the first is at 1"),
        (TWO_ENDS.assign(days=TABLE.days - 2), {"horizon": 3}, "holds -1 in data row 1.*negative"),
        (TWO_ENDS.assign(days=[*TABLE.days[:9], "4+"]), {"horizon": 3}, "takes numbers"),
        (TWO_ENDS, {"time": "s", "horizon": 3}, "uses `s` twice"),
        (TABLE, {"horizon": 5}, "`competing_classes`"),
        (TABLE, {"horizon": 5, "positive_class": 1, "negative_classes": [0]}, "how each follow-up"),
        (TABLE, {"horizon": 5, "positive_class": 1, "competing_classes": [1]}, "more than one of"),
        (TWO_ENDS.assign(status=TWO_ENDS.status + 1), {"horizon": 5}, "`positive_class`"),
        (TWO_ENDS.rename(columns={"status": "CNSR"}), {"horizon": 5, "actual": "CNSR"}, "may mark"),
    ],
)
def test_a_doubtful_call_says_how_to_mend_it(table, options, message):
    with pytest.raises(rocwise.InputError, match=message):
        run(table, **options)


def test_follow_up_that_is_left_out_opens_the_answer_with_the_mapping(tmp_path):
    TWO_ENDS.to_csv(path := tmp_path / "study.csv", index=False)
    for table in (TWO_ENDS, str(path)):
        opening = run(table, None).text().partition("For detecting")[0]
        assert '{"actual": "status", "score": "s", "time": "days"}' in opening


@pytest.mark.parametrize(
    "table",
    [
        TWO_ENDS.rename(columns={"days": "dose"}),
        TWO_ENDS.assign(days=TABLE.days.where(TWO_ENDS.status == 1, 9)),
        TWO_ENDS.assign(days=["Mon", "Tue"] * 5),
    ],
    ids=["another name", "nobody lost", "words"],
)
def test_an_ordinary_table_is_not_taken_for_follow_up(table):
    assert "follow-up" not in run(table, None).narrative


@pytest.mark.parametrize(
    ("column", "outcome", "is_follow_up"),
    [
        ("futime", "y", True),
        ("OS_MONTHS", "y", True),
        ("Follow-up (years)", "y", True),
        ("time", "DEATH_EVENT", True),
        ("relapse_days", "relapse", True),
        ("Time", "Class", False),
        ("duration", "default", False),
        ("prothrombin_time", "died", False),
        ("age_years", "died", False),
    ],
)
def test_names_of_follow_up(column, outcome, is_follow_up):
    assert names.is_follow_up(column, outcome) == is_follow_up


def test_describe_data_proposes_the_time_and_does_not_offer_it_as_a_score():
    found = rocwise.run("describe_data", data=TWO_ENDS)
    assert found.column_mapping == {"actual": "status", "score": "s", "time": "days"}
    assert found.scores == ["s"]
    assert "`horizon`" in found.narrative
