import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit, stdtrit

import rocwise
from rocwise import InputError
from rocwise_analyses import stats
from tests.analyses.calling import codes, on_asah, on_scores, tripled

TOOL = "calibration"
REFERENCE = json.loads((Path(__file__).parents[1] / "reference" / f"{TOOL}.json").read_text())
FIGURES = ["brier", "observed_over_expected", "intercept", "slope"]


@pytest.fixture
def risks(asah):
    return asah.assign(risk=expit(-3 + 0.8 * asah["wfns"] + asah["s100b"].round(1)))


def figures(report):
    found = [getattr(report.values, name) for name in FIGURES]
    found += [group.observed for group in report.values.risk_groups]
    return np.array([[each.estimate, each.low, each.high] for each in found])


def on_truth(truth, size=50_000):
    """Expected counts at 40 predicted risks, where `truth` maps log-odds to true log-odds."""
    log_odds = np.linspace(-3, 3, 40)
    events = (size / 40 * expit(truth(log_odds))).round()
    table = pd.DataFrame(
        {"y": [1] * 40 + [0] * 40, "p": [*expit(log_odds)] * 2, "n": [*events, *size / 40 - events]}
    )
    return rocwise.run(TOOL, data=table, column_mapping={"actual": "y", "score": "p", "count": "n"})


@pytest.mark.parametrize("case", REFERENCE["cases"])
def test_agrees_with_rms_glm_and_sandwich(asah, case):
    table = asah.assign(
        risk=expit(case["a"] + case["b"] * asah[case["score"]]),
        id=asah["wfns"] * 10 + asah["age"] // 10,
    )
    plain = on_asah(table, TOOL, {"score": "risk"}).values
    clustered = on_asah(table, TOOL, {"score": "risk", "cluster": "id"}).values
    assert plain.brier.estimate == pytest.approx(case["brier"], abs=1e-12)
    assert plain.observed_over_expected.estimate == pytest.approx(case["observed_over_expected"])
    assert plain.slope.estimate == pytest.approx(case["rms_slope"], abs=1e-4)
    df = table.groupby("outcome")["id"].nunique().min() - 1
    for name in ("intercept", "slope"):
        fit, figure = case[name], getattr(plain, name)
        assert figure.estimate == pytest.approx(fit["estimate"], abs=1e-9)
        half = max(1.959964 * fit["model"], stdtrit(40, 0.975) * fit["sandwich"])
        assert figure.high - figure.estimate == pytest.approx(half, rel=1e-5)
        error = max(fit["model"], fit["sandwich"]) * max(1, fit["clustered"] / fit["sandwich"])
        half = getattr(clustered, name).high - figure.estimate
        assert half == pytest.approx(stdtrit(df, 0.975) * error, rel=1e-5)


@pytest.mark.parametrize(
    ("truth", "verdict"),
    [
        (lambda x: x, "p is well calibrated"),
        (lambda x: x - 1, "p is too high on average (p"),
        (lambda x: x + 1, "p is too low on average (p"),
        (lambda x: x - 0.06, "p is slightly too high on average (p"),
        (lambda x: x / 2, "p is too extreme (p"),
        (lambda x: x * 2, "p is too timid (p"),
        (lambda x: x / 2 - 1, "p is too high on average, and too extreme (p"),
        (lambda x: -x, "p is backwards (p"),
        (lambda x: logit(expit(x) + 0.04 * np.cos(x * np.pi)), "p is off in part of its range (p"),
    ],
)
def test_names_the_fault(truth, verdict):
    assert verdict in on_truth(truth).narrative


def test_low_risks_that_are_a_third_of_the_truth_are_never_well_calibrated():
    values = on_truth(lambda x: np.where(x < -2.5, x + np.log(3), x)).values
    assert values.verdict == "off"


@pytest.mark.parametrize("shift", [0, 0.06, 0.12, 1])
def test_the_verdict_is_the_same_whichever_class_is_positive(shift):
    rng = np.random.default_rng(0)
    log_odds = rng.normal(-1.5, 1, 60_000)
    table = pd.DataFrame({"y": rng.random(60_000) < expit(log_odds + shift), "p": expit(log_odds)})
    call = {"data": table, "column_mapping": {"actual": "y", "score": "p"}}
    one = rocwise.run("calibration", **call).values
    other = rocwise.run("calibration", **call, positive_class=False, direction="lower").values
    assert (one.verdict, one.test.statistic) == (other.verdict, pytest.approx(other.test.statistic))
    assert [fault.replace("low", "high") for fault in one.faults] == other.faults


def test_claims_nothing_that_a_small_sample_does_not_show():
    assert "the data cannot rule it out" in on_truth(lambda x: x - 0.2, size=120).narrative


@pytest.mark.parametrize("extra", [{}, {"cluster": "age"}])
def test_counts_and_row_order_change_nothing(risks, extra):
    table = risks.groupby(["outcome", "risk", "age"]).size().reset_index(name="n")[::-1]
    rows = on_asah(risks, TOOL, {"score": "risk"} | extra)
    counted = on_asah(table, TOOL, {"score": "risk", "count": "n"} | extra)
    assert figures(counted) == pytest.approx(figures(rows))


def test_repeating_each_patient_adds_no_information(risks):
    once = figures(on_asah(risks, TOOL, {"score": "risk"}))
    thrice = figures(on_asah(tripled(risks), TOOL, {"score": "risk", "cluster": "id"}))
    assert thrice[:4] == pytest.approx(once[:4], abs=0.02)
    assert (np.ptp(thrice[4:], axis=1) >= np.ptp(once[4:], axis=1)).all()


def test_percent_and_complement_are_the_same_risks(risks):
    expected = figures(on_asah(risks, TOOL, {"score": "risk"}))
    table = risks.assign(percent=100 * risks["risk"], spared=1 - risks["risk"])
    percent = on_asah(table, TOOL, {"score": "percent"}, percent=True)
    complement = on_asah(table, TOOL, {"score": "spared"}, direction="lower")
    assert figures(percent)[:4] == pytest.approx(expected[:4])
    assert figures(complement)[:4] == pytest.approx(expected[:4])
    assert "complement of spared" in complement.narrative


def test_refuses_what_is_no_probability(asah):
    with pytest.raises(InputError, match="lies between 0 and 1"):
        on_asah(asah, TOOL, {"score": "ndka"})
    with pytest.raises(InputError, match="ordered labels"):
        on_scores(TOOL, ["high", "low"], ["low", "low"], score_levels=["low", "high"])
    with pytest.raises(InputError, match="predicted label"):
        on_scores(TOOL, [1, 1, 0], [0, 0, 1])


def test_certain_predictions_count_wherever_they_can():
    positives, negatives = [0.3, 0.6, 0.9], [0.2, 0.4, 0.7]
    inner = on_scores(TOOL, positives, negatives).values
    report = on_scores(TOOL, [*positives, 0, 1], [*negatives, 0, 0])
    values = report.values
    assert (values.n_certain, values.n_certain_wrong) == (4, 1)
    assert values.slope.estimate == pytest.approx(inner.slope.estimate)
    assert values.brier.estimate == pytest.approx((6 * inner.brier.estimate + 1) / 10)
    assert values.observed_over_expected.estimate == pytest.approx(5 / 4.1)
    shifted = expit(logit([*positives, *negatives]) + values.intercept.estimate)
    assert shifted.sum() + 1 == pytest.approx(5)
    assert sum(group.cases for group in values.risk_groups) == 10
    assert "4 cases, and 1 had the opposite outcome" in report.narrative


@pytest.mark.parametrize(
    ("positives", "negatives", "reason"),
    [
        ([0.8, 0.8], [0.2, 0.2], "infinitely steep"),
        ([0.5, 0.8], [0.2, 0.5], "infinitely steep"),
        ([0.1, 0.2], [0.6, 0.7], "infinitely steep"),
        ([0.5, 1], [0, 0.5], "all the same"),
        ([1, 1], [0.2, 0.3], "one class"),
    ],
)
def test_says_why_there_is_no_slope(positives, negatives, reason):
    report = on_scores(TOOL, positives, negatives)
    assert report.values.slope.estimate is None
    assert reason in report.narrative
    for figure in (report.values.brier, report.values.observed_over_expected):
        assert figure.low < figure.estimate < figure.high


def test_a_fit_that_does_not_settle_gives_no_figure(risks, monkeypatch):
    monkeypatch.setattr(stats.models.newton, "MOST_TRIALS", 1)
    report = on_asah(risks, TOOL, {"score": "risk"})
    assert report.values.slope.estimate is report.values.intercept.estimate is None
    assert "did not converge" in report.narrative
    assert "not_estimable" in codes(report)


@pytest.mark.parametrize(("shift", "scale"), [(-300, 50), (0, 1e-6), (0, 10), (20, 1)])
def test_fits_wild_predictions(shift, scale):
    positives, negatives = np.array([-1, 0.5, 1, 2]), np.array([-3, -2, 0, 0.7, 1.5])
    usual = on_scores(TOOL, expit(positives), expit(negatives)).values
    wild = [expit(shift + scale * side) for side in (positives, negatives)]
    values = on_scores(TOOL, *wild).values
    assert values.slope.estimate * scale == pytest.approx(usual.slope.estimate, rel=1e-5)
    recalibrated = expit(logit(np.concatenate(wild)) + values.intercept.estimate)
    assert recalibrated.sum() == pytest.approx(4, abs=1e-6)


def test_fits_risks_that_span_every_float():
    rng = np.random.default_rng(1)
    sides = [expit(200 * rng.normal(mean, 1, size)) for mean, size in ((0.5, 1500), (-1, 3500))]
    values = on_scores(TOOL, *sides).values
    shifted = expit(logit(np.concatenate(sides)) + values.intercept.estimate)
    assert shifted.sum() == pytest.approx(1500)


def test_the_coarse_start_of_a_long_table_changes_no_figure(monkeypatch):
    rng = np.random.default_rng(1)
    sides = expit(rng.normal(1, 1, 10_000)), expit(rng.normal(0, 1, 10_000))
    started = figures(on_scores(TOOL, *sides))
    monkeypatch.setattr(stats.risk.recalibration, "BLOCK", 10**6)
    assert figures(on_scores(TOOL, *sides)) == pytest.approx(started, abs=1e-9)


def test_one_positive_gets_no_interval():
    report = on_scores(TOOL, [0.3], [0.1, 0.2, 0.4])
    assert {*figures(report)[:, 1:].ravel()} == {None}
    assert "cannot be judged" in report.narrative


def test_the_curve_follows_the_true_risk_and_the_histogram_holds_everyone():
    report = on_truth(lambda x: x - 1)
    curve, bars = report.values.drawn.curve, report.values.drawn.counts
    assert curve[0][0] < 0.1 < 0.9 < curve[-1][0]
    for predicted, observed in curve:
        assert observed.estimate == pytest.approx(expit(logit(predicted) - 1), abs=0.01)
        assert observed.low < observed.estimate < observed.high
    assert tuple(map(sum, bars)) == (report.data.n_positive, report.data.n_negative)
