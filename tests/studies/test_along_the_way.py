"""What an assistant is told between the raw table and the report."""

import math
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest

import rocwise
from rocwise.plugin import ChartCard
from tests.contract import examples
from tests.studies.conftest import DATA

STUDIES = DATA / "studies"
FLIGHTS = {"data": str(STUDIES / "flights"), "actual": "delayed", "score": "score"}
ASAH = {"data": str(DATA / "asah.csv"), "positive_class": "Poor"}


def test_a_surveys_design_is_told_from_its_names():
    narrative = rocwise.describe_data(data=str(STUDIES / "nhanes2.csv")).narrative
    assert "stratid as `stratum`, psuid as `cluster` and finalwgt as `weight`" in narrative


def test_modalities_are_not_pooled_in_silence():
    ratings = pd.read_csv(STUDIES / "van_dyke.csv")
    report = rocwise.roc_curve("truth", "rating", data=ratings, reader="reader", cluster="case")
    assert report.narrative.startswith("Each case seems to have a row for each treatment.")
    assert '"group": "treatment"' in report.text()
    one_reading = ratings.query("reader == 1").drop(columns=["reader", "case"])
    assert not rocwise.roc_curve("truth", "rating", data=one_reading).warnings


def test_a_tool_without_readers_says_what_to_do():
    roles = {"actual": "ill", "score": "a", "reader": "turn"}
    with pytest.raises(rocwise.InputError, match="one reader at a time with `filter`"):
        rocwise.run("optimal_cutoff", data=examples.table(), column_mapping=roles)


def test_what_was_derived_is_what_is_suggested():
    steps = [{"derive": "low", "as": "zinc < 70"}, {"derive": "items", "as": "highbp + race"}]
    found = rocwise.describe_data(data=str(STUDIES / "nhanes2.csv"), prepare=steps)
    assert (found.column_mapping["actual"], found.column_mapping["score"]) == ("low", "items")


async def test_a_folder_of_parts_is_listed_as_one_table(assistant):
    listed = (await assistant.ask("describe_data", name="flights")).values()
    assert [each for each in listed if str(each).endswith(("flights", ".parquet"))] == [
        str(STUDIES / "flights")
    ]


def test_table_one_has_a_column_for_all():
    text = rocwise.describe_data(data=ASAH["data"], by="outcome", columns=["gender"]).text()
    assert "| gender: Male | 22 (30.6%) | 20 (48.8%) | 42 (37.2%) |" in text


def test_dropped_cases_are_counted_as_they_stand_at_the_horizon():
    table = examples.table()
    table.loc[4:7, ["a", "end", "stay"]] = [
        [np.nan, *at] for at in [(1, 3), (1, 15), (2, 3), (0, 3)]
    ]
    report = rocwise.roc_curve("end", "a", data=table, time="stay", **examples.AT)
    assert report.data.cases_dropped.model_dump() == {"positive": 1, "negative": 2, "unknown": 1}


def test_each_subgroup_says_how_many_were_censored():
    table = examples.table()
    report = rocwise.roc_curve("end", "a", data=table, time="stay", group="site", **examples.AT)
    early = table.query("end == 0 and stay < 10").site.value_counts()
    assert {row.name: row.n_censored for row in report.values.subgroups} == early.to_dict()


def test_a_label_gives_time_its_unit():
    report = rocwise.roc_curve(
        "end", "a", data=examples.table(), time="stay", labels={"stay": "Months"}, **examples.AT
    )
    assert "by 10 months" in report.narrative


def test_a_budget_that_holds_on_average_is_seen_to_overflow():
    report = rocwise.optimal_cutoff(
        **FLIGHTS, weight="sample_weight", group="month", criterion="max_flagged_share", target=0.01
    )
    rows = pd.read_parquet(STUDIES / "flights" / "month=2013-12")
    share = np.average(rows.score >= report.values.optima[0].cutoff, weights=rows.sample_weight)
    assert report.values.subgroups[-1].flagged_at_overall == pytest.approx(share)
    assert f'flags {share:.1%} in "2013-12"' in report.narrative


def test_a_prevalence_shifts_scores_as_the_weights_do():
    weighted = rocwise.roc_curve(**FLIGHTS, group="month", weight="sample_weight")
    given = rocwise.roc_curve(**FLIGHTS, group="month", prevalence=732 / (732 + 20 * 8340))
    indices = [[row.psi for row in each.values.subgroups] for each in (weighted, given)]
    assert indices[1] == pytest.approx(indices[0], abs=1e-3)
    assert next(each for each in given.cards if isinstance(each, ChartCard)).id == "subgroup_forest"


def test_a_month_with_no_alarms_has_a_ratio_that_allows_for_both_errors():
    table = pd.DataFrame(
        {"y": [0, 1] * 50, "s": [0] * 40 + [1] * 12 + [0] * 48, "g": ["a"] * 40 + ["b"] * 60}
    )
    none, some = rocwise.evaluate_cutoff("y", "s", data=table, group="g", cutoff=1).values.subgroups
    share = some.flagged_share
    least = math.sqrt(share.estimate**2 - (share.estimate - share.low) ** 2)
    assert none.flagged_ratio.high == pytest.approx(none.flagged_share.high / least)


def test_firths_limits_hold_their_estimates_on_thirty_separating_markers():
    table = pd.read_csv(files("rocwise.examples") / "breast_cancer.csv")[:369]
    report = rocwise.combine_markers("diagnosis", [*table][1:], data=table, resamples=100)
    for term in report.values.terms:
        ends = term.coefficient
        assert ends.low < ends.estimate < ends.high
        assert (term.p_value < 0.05) == (ends.low * ends.high > 0)


async def test_a_report_has_a_summary_and_a_heading_for_each_analysis(assistant):
    calls = [
        {"tool": "roc_curve", "arguments": ASAH | {"column_mapping": roles}}
        for roles in ({"actual": "outcome", "score": name} for name in ("s100b", "ndka", "wfns"))
    ]
    calls[2] |= {"heading": "The <b>grade</b>", "note": "At admission."}
    await assistant.ask("save_report", calls=calls)
    page = (assistant.folder / "report.html").read_text("utf-8")
    for heading in (
        "ROC curve and AUC (1)",
        "ROC curve and AUC (2)",
        "The &lt;b&gt;grade&lt;/b&gt;",
    ):
        assert page.count(f">{heading}<") >= 2
    assert page.index(">Summary<") < page.index("At admission.")
