"""Every tool at a horizon, against riskRegression and survival (tests/reference/follow_up.R)."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special

import rocwise
from tests.analyses.calling import codes
from tests.contract import examples

REFERENCE = Path(__file__).parents[1] / "reference"
STUDY, FROM_R = (
    pd.read_csv(REFERENCE / "follow_up.csv"),
    json.loads((REFERENCE / "follow_up.json").read_text()),
)
SINGLE = STUDY.assign(status=(STUDY.status == 1) * 1)
Z = 1.959964

both_kinds = pytest.mark.parametrize("kind", ["single", "competing"])


def run(tool, kind="single", roles=None, data=None, **options):
    if kind == "competing":
        options["competing_classes"] = [2]
    roles = {"actual": "status", "time": "months"} | (roles or {"score": "risk"})
    data = {"single": SINGLE, "competing": STUDY}[kind] if data is None else data
    return rocwise.run(tool, data=data, column_mapping=roles, **{"horizon": 24} | options)


def standard_error(figure):
    return (figure.high - figure.low) / 2 / Z


@both_kinds
def test_the_auc_at_each_horizon_is_riskregressions(kind):
    values = run("roc_curve", kind, horizons=[12], conventional=True).values
    for row, expected in zip(values.by_horizon, FROM_R[kind]["auc"], strict=False):
        assert (row.horizon, row.auc.estimate) == (
            expected["times"],
            pytest.approx(expected["AUC"]),
        )
        assert standard_error(row.auc) == pytest.approx(expected["se"], rel=0.01)
    assert values.by_horizon[1].auc == values.auc
    assert values.by_horizon[0].n_events == sum((STUDY.status == 1) & (STUDY.months <= 12))


@both_kinds
def test_a_difference_at_the_horizon_is_riskregressions(kind):
    report = run("compare_rocs", kind, {"scores": ["other", "risk"]}, conventional=True)
    (found,), (expected,) = report.values.comparisons, FROM_R[kind]["difference"]
    assert found.difference.estimate == pytest.approx(expected["delta.AUC"])
    assert standard_error(found.difference) == pytest.approx(expected["se"], rel=0.01)
    assert "by 24 months, the data" in report.narrative


def test_concordance_is_survivals():
    found = run("roc_curve", conventional=True).values.concordance
    assert found.harrell.estimate == pytest.approx(FROM_R["harrell"]["estimate"])
    assert found.uno.estimate == pytest.approx(FROM_R["uno"]["estimate"])
    assert standard_error(found.harrell) == pytest.approx(FROM_R["harrell"]["se"], rel=0.005)
    roles = {"score": "risk", "cluster": "subject"}
    clustered = run("roc_curve", roles=roles, conventional=True).values.concordance.harrell
    assert standard_error(clustered) == pytest.approx(
        FROM_R["harrell_of_clusters"]["se"], rel=0.005
    )


@both_kinds
def test_calibration_has_the_observed_risk_of_survfit_and_the_brier_score_of_riskregression(kind):
    values, expected = run("calibration", kind, conventional=True).values, FROM_R[kind]
    observed, (brier,) = expected["everyone"]["estimate"], expected["brier"]
    assert values.observed_rate == pytest.approx(observed)
    assert values.observed_over_expected.estimate == pytest.approx(observed / STUDY.risk.mean())
    assert values.brier.estimate == pytest.approx(brier["Brier"])
    assert standard_error(values.brier) == pytest.approx(brier["se"], rel=0.01)
    shift = optimize.brentq(
        lambda a: special.expit(special.logit(STUDY.risk) + a).mean() - observed, -3, 3
    )
    assert values.intercept.estimate == pytest.approx(shift)
    assert sum(group.cases for group in values.risk_groups) == len(STUDY)


def test_a_risk_group_has_its_own_kaplan_meier():
    two_risks = SINGLE.assign(risk=np.where(SINGLE.risk >= 0.4, 0.7, 0.2))
    low, high = run("calibration", data=two_risks).values.risk_groups
    assert low.observed.estimate == pytest.approx(FROM_R["single"]["not_flagged"]["estimate"])
    assert high.observed.estimate == pytest.approx(FROM_R["single"]["flagged"]["estimate"])


@both_kinds
def test_net_benefit_takes_the_risk_among_the_flagged(kind):
    values = run("decision_curve", kind, thresholds=[0.4]).values
    risk, share = FROM_R[kind]["flagged"]["estimate"], np.mean(STUDY.risk >= 0.4)
    benefit = share * (risk - (1 - risk) * 0.4 / 0.6)
    treat_all = (FROM_R[kind]["everyone"]["estimate"] - 0.4) / 0.6
    assert values.curves[0].net_benefit[0].estimate == pytest.approx(benefit)
    assert values.treat_all == pytest.approx([treat_all])
    assert values.curves[0].interventions_avoided[0].estimate == pytest.approx(
        (benefit - treat_all) * 1.5
    )


@both_kinds
def test_each_side_of_a_cutoff_has_the_incidence_of_survfit(kind):
    incidence = run("evaluate_cutoff", kind, cutoff=0.4).values.incidence
    for side, name in zip(incidence.sides, ("flagged", "not_flagged"), strict=True):
        expected = FROM_R[kind][name]
        assert side.risk.estimate == pytest.approx(expected["estimate"]) == side.drawn[1][-1]
        assert side.at_risk[-1] == expected["at_risk"]
        share = expected["estimate"]
        size = share * (1 - share) / expected["se"] ** 2
        centre = (share + Z**2 / 2 / size) / (1 + Z**2 / size)
        assert (side.risk.low + side.risk.high) / 2 == pytest.approx(centre)


def test_counts_are_of_people_and_the_share_flagged_is_of_everyone():
    report = run("optimal_cutoff", criterion="max_flagged_share", target=0.3, resamples=100)
    point, flagged = report.values.optima[0], SINGLE.risk >= report.values.optima[0].recommended
    had_event = (SINGLE.status == 1) & (SINGLE.months <= 24)
    is_free = (SINGLE.months > 24) | ((SINGLE.months == 24) & ~had_event)
    assert (point.tp, point.fp) == (sum(flagged & had_event), sum(flagged & is_free))
    assert 0.28 < point.flagged_share == pytest.approx(flagged.mean())
    assert point.flagged_share <= 0.3
    lost = len(SINGLE) - sum(had_event | is_free)
    assert (
        f"By 24 months, {sum(had_event)} had the event, {sum(is_free)} were event-free, and {lost} "
        "were censored earlier"
    ) in report.narrative
    assert report.data.prevalence is None
    steps = report.cards[1].steps
    assert steps.weighted[0][steps.start] / steps.weighted[0][-1] == pytest.approx(
        point.sensitivity.estimate
    )


def test_follow_up_that_stops_at_the_horizon_gives_the_same():
    stopped = SINGLE.assign(
        months=SINGLE.months.clip(upper=24), status=SINGLE.status * (SINGLE.months <= 24)
    )
    assert run("roc_curve", data=stopped).values == run("roc_curve").values


PLAIN = [call for call in examples.CALLS if call[1] and "time" not in call[1]]
# With `time`, a panel is a Cox model.
PLAIN = [call for call in PLAIN if call[0] != "combine_markers"]


@pytest.mark.parametrize(
    "call", [call for call in PLAIN if examples.takes(call[0], "time")], ids=examples.name
)
def test_with_no_censoring_every_figure_is_the_binary_one(call):
    tool, roles, options = call
    table = examples.table()
    # Some have the event too late, which makes them negatives.
    table = table.assign(months=np.where(table.ill, 1 + table.index % 9, 10 + table.index % 5))
    late = table.assign(ill=table.ill | (table.months > 12))
    plain = rocwise.run(tool, **examples.arguments(call, table)).values.model_dump()
    timed = examples.arguments((tool, roles | {"time": "months"}, options | {"horizon": 10}), late)
    found = rocwise.run(tool, **timed).values.model_dump()
    assert {name: found[name] for name in plain} == plain
    assert found.keys() - plain.keys() <= {"concordance", "incidence"}


def test_censoring_is_estimated_within_each_group():
    table = SINGLE.assign(site=np.where(SINGLE.index % 2, "a", "b"))
    rows = run("roc_curve", roles={"score": "risk", "group": "site"}, data=table).values.subgroups
    assert rows[0].auc == run("roc_curve", data=table[table.site == "a"]).values.auc


def test_a_group_that_nobody_followed_to_the_horizon_has_no_row():
    is_new = (SINGLE.months < 9) & (SINGLE.index % 2 == 0)
    table = SINGLE.assign(site=np.where(is_new, "new", np.where(SINGLE.index % 3, "a", "b")))
    report = run("calibration", roles={"score": "risk", "group": "site"}, data=table)
    assert [row.name for row in report.values.subgroups] == ["a", "b"]
    assert "short_follow_up" in codes(report)


def test_copies_of_a_subject_add_nothing():
    tripled = pd.concat([SINGLE.assign(subject=SINGLE.index)] * 3)
    once = run("roc_curve").values
    thrice = run("roc_curve", roles={"score": "risk", "cluster": "subject"}, data=tripled).values
    assert thrice.auc_se == pytest.approx(once.auc_se, rel=0.005)
    assert thrice.concordance.uno.low == pytest.approx(once.concordance.uno.low, abs=0.001)
    assert thrice.youden.ppv.low == pytest.approx(once.youden.ppv.low, abs=0.003)


def test_few_at_risk_are_told_after_the_first_sentence():
    assert "few_at_risk" not in codes(run("roc_curve"))
    assert "few remain at risk" in run("roc_curve", horizon=60).cards[0].interpretation


@pytest.mark.parametrize(
    ("tool", "roles", "options", "message"),
    [
        ("roc_curve", None, {"horizons": [500]}, "`horizons` holds 500"),
        ("roc_curve", None, {"horizons": [0.5]}, "the first event is at 1"),
        ("roc_curve", None, {"ci_method": "hanley_mcneil"}, "cannot honour `time`"),
        (
            (
                "compare_rocs",
                {"scores": ["risk", "other"]},
                {"measure": "whole_curve"},
                "honour `time`",
            )
        ),
    ],
)
def test_what_cannot_be_had_at_a_horizon_is_refused_by_name(tool, roles, options, message):
    with pytest.raises(rocwise.InputError, match=message):
        run(tool, roles=roles, **options)
