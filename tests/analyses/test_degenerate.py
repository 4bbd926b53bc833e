"""A constant score, one class, a missing group and fitted risks: what is still defined."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize
from scipy.special import expit

import rocwise
from rocwise.display import images
from rocwise.plugin import ChartCard
from tests import witness
from tests.analyses.calling import codes, on_asah, on_scores


def drawn(report):
    charts = [card for card in report.cards if isinstance(card, ChartCard)]
    assert all(images.svg(card.spec()).startswith("<svg") for card in charts)
    assert "nan" not in report.text().split()
    return report


def test_a_constant_risk_has_a_calibration_a_precision_and_a_net_benefit():
    scores = [0.2] * 16, [0.2] * 24
    values = drawn(on_scores("calibration", *scores)).values
    assert (values.observed_over_expected.estimate, values.brier.estimate) == pytest.approx(
        (2, 0.28)
    )
    assert (values.faults, values.slope.estimate) == (["too_low"], None)
    report = drawn(on_scores("precision_recall", *scores))
    assert report.values.average_precision.estimate == pytest.approx(0.4)
    assert "constant_score" in codes(report)
    report = drawn(on_scores("decision_curve", *scores, thresholds=[0.1, 0.3]))
    assert [each.estimate for each in report.values.curves[0].net_benefit] == pytest.approx(
        [1 / 3, 0]
    )
    assert (
        drawn(on_scores("evaluate_cutoff", *scores, cutoff=0.1)).values.point.sensitivity.estimate
        == 1
    )


def test_risks_with_no_events_are_too_high():
    report = drawn(on_scores("calibration", [], np.linspace(0.1, 0.3, 60)))
    assert report.values.observed_over_expected.estimate == 0
    assert (report.values.verdict, report.values.faults) == ("off", ["too_high"])
    assert (report.values.auc, report.values.scaled_brier) == (None, None)


@pytest.mark.parametrize(
    ("label", "rate", "hits"), [("Poor", "sensitivity", 26), ("Good", "specificity", 58)]
)
def test_one_class_gives_its_one_rate_at_a_fixed_cutoff(asah, label, rate, hits):
    rows = asah[asah.outcome == label]
    named = {"negative_classes": ["Good"]}
    report = drawn(
        on_asah(
            rows, "evaluate_cutoff", {"score": "s100b", "group": "gender"}, cutoff=0.22, **named
        )
    )
    found = getattr(report.values.point, rate)
    assert (found.low, found.high) == pytest.approx(
        witness.wilson(hits / len(rows), len(rows), 1.959964)
    )
    assert (report.values.point.ppv.estimate, report.values.point.youden_j) == (None, None)
    assert list(report.values.heterogeneity) == [rate]
    pair = {"scores": ["s100b", "ndka"]}
    alone, whole = (
        drawn(on_asah(each, "evaluate_cutoff", pair, cutoffs=[0.22, 11], **named))
        for each in (rows, asah)
    )
    assert alone.values.paired == {rate: whole.values.paired[rate]}
    with pytest.raises(rocwise.InputError, match="need both classes"):
        on_asah(rows, "evaluate_cutoff", cutoff=0.22, prevalence=0.1, **named)


def test_rows_with_no_group_count_in_the_whole_and_in_no_subgroup(asah):
    table = asah.assign(gender=asah.gender.mask(asah.index % 5 == 0))
    mapping = {"score": "s100b", "group": "gender"}
    values, known = (on_asah(each, "roc_curve", mapping).values for each in (table, table.dropna()))
    assert values.auc == on_asah(asah, "roc_curve").values.auc
    assert (values.subgroups, values.heterogeneity) == (known.subgroups, known.heterogeneity)
    assert on_asah(table, "compare_rocs", mapping).data.rows_used == len(table.dropna())


@pytest.mark.parametrize("tool", ["calibration", "roc_curve", "decision_curve", "precision_recall"])
@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_risks_fitted_on_these_rows_open_the_answer(asah, tool, direction):
    design, y = np.c_[np.ones(113), asah.s100b, asah.age / 50], asah.outcome.to_numpy() == "Poor"
    risk = expit(design @ optimize.root(lambda b: design.T @ (y - expit(design @ b)), [0, 0, 0]).x)
    table = pd.DataFrame(
        {"outcome": asah.outcome, "s100b": risk if direction == "higher" else 1 - risk}
    )
    report = on_asah(table, tool, direction=direction)
    assert "fitted_here" in codes(report)
    assert report.narrative.startswith("The risks in s100b match these outcomes")
    assert getattr(report.values, "verdict", "unknown") == "unknown"
    assert "1.0000" not in report.text()
    assert "fitted_here" not in codes(on_asah(table[::2], tool, direction=direction))
