"""`conventional` gives what a reviewer gets in R, and a method card says what really ran."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import rocwise
from tests.analyses.calling import on_asah, on_scores

R = json.loads((Path(__file__).parents[1] / "reference" / "conventional.json").read_text())
PAIR, BANDS = {"scores": ["s100b", "ndka"]}, {"score": "s100b", "group": "band"}


@pytest.fixture
def published(asah):
    table = asah.assign(
        band=pd.cut(asah.age, [0, 45, 60, 100], labels=False),
        risk=expit(-2 + 3 * asah.s100b + 0.01 * asah.age),
    )
    return lambda *call, **options: on_asah(table, *call, conventional=True, **options).values


def ends(figure):
    return [figure.low, figure.high]


def result(test):
    return [test.statistic, test.p_value]


def test_comparisons_have_delongs_intervals_even_under_a_margin(published):
    values = published("compare_rocs", PAIR, margin=0.1)
    assert ends(values.curves[1].auc) == pytest.approx(R["ndka"])
    assert ends(values.comparisons[0].difference) == pytest.approx(R["difference"])


def test_groups_get_cochrans_q_and_mantel_and_haenszels_test(published):
    assert result(published("roc_curve", BANDS).heterogeneity) == pytest.approx(R["cochran"])
    found = published("optimal_cutoff", BANDS, resamples=100).heterogeneity
    assert result(found) == pytest.approx(R["mantel_haenszel"])


def test_calibration_has_coxs_score_test_and_glms_intervals(published):
    values = published("calibration", {"score": "risk"})
    assert result(values.test) == pytest.approx(R["cox"], rel=1e-5)
    assert ends(values.slope) == pytest.approx(R["slope"], rel=1e-4)


def test_resampled_figures_have_procs_percentile_intervals(published):
    many = {"resamples": 10_000}
    found = published("optimal_cutoff", criterion="min_specificity", target=0.9, **many).at_target
    assert ends(found) == pytest.approx(R["at_specificity"], abs=0.025)
    found = published("partial_auc", range_low=0.8, **many).area
    assert ends(found) == pytest.approx(R["partial"], abs=0.002)


def test_a_plan_is_obuchowskis_in_either_order():
    plans = [
        rocwise.run("sample_size", auc=a, other_auc=b, conventional=True).values
        for a, b in ((0.85, 0.75), (0.75, 0.85))
    ]
    assert plans[0].obuchowski == plans[1].obuchowski
    assert plans[0].n_positive == plans[1].n_positive == np.ceil(plans[0].obuchowski.n_positive)


@pytest.mark.parametrize(
    ("tool", "mapping", "choice"),
    [
        ("roc_curve", None, {"ci_method": "delong_score"}),
        ("partial_auc", None, {"ci_method": "score"}),
        ("compare_rocs", PAIR, {"method": "bootstrap_adjusted"}),
    ],
)
def test_a_method_of_our_own_is_refused_beside_it(published, tool, mapping, choice):
    with pytest.raises(rocwise.InputError, match="a method of our own"):
        published(tool, mapping, **choice)


def cited(report):
    return {paper.split()[0] for paper in report.cards[-1].citations}


def test_a_comparison_cites_all_that_ran_and_nothing_else(asah):
    ours, theirs = (on_asah(asah, "compare_rocs", PAIR, conventional=c) for c in (False, True))
    assert cited(theirs) == {"DeLong", "Youden", "Wilson"}
    assert cited(ours) == cited(theirs) | {"Newcombe", "Hanley", "Welch"}
    assert "our own modification of Newcombe's" in ours.cards[-1].interpretation
    assert "our own" not in theirs.cards[-1].interpretation
    assert {"Simel", "Efron"} <= cited(on_asah(asah, "roc_curve", ci_method="bootstrap"))


@pytest.mark.parametrize(
    ("tool", "method"), [("partial_auc", "percentile"), ("roc_curve", "bootstrap")]
)
def test_a_method_that_could_not_run_is_not_named(tool, method):
    report = on_scores(tool, range(50, 80), range(30), ci_method=method)
    assert "our own" in report.cards[-1].interpretation
    assert "percentile" not in report.cards[-1].interpretation
    assert getattr(report.values, "ci_method", "delong_score") == "delong_score"
