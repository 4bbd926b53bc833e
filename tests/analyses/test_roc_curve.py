import math
import re

import pytest

from rocwise import InputError
from tests.analyses.calling import codes, on_asah, on_scores, tripled


def test_the_narrative_of_asah(asah):
    report = on_asah(asah, "roc_curve")
    assert report.narrative == (
        'For detecting outcome "Poor", s100b has an AUC of 0.731 (95% CI 0.619 to 0.820), in 41 '
        "positive and 72 negative cases. That is fair on the usual scale (0.7 fair, 0.8 good, 0.9 "
        "excellent), with an interval from poor to good. The best rule by Youden's index, "
        "s100b >= 0.2, has sensitivity 63.4% (48.1% to 76.4%) and specificity 80.6% (70.0% to "
        "88.0%). Chosen on these rows, that cutoff will likely do worse elsewhere."
    )
    assert report.warnings == []
    assert [card.id for card in report.cards] == [
        *("tldr", "overview", "preprocessing", "roc_curve"),
        *("cutoff_metrics", "threshold_table", "method"),
    ]


@pytest.mark.parametrize(
    ("method", "expected", "within"),
    [
        ("delong_logit", (0.619216938992709, 0.820085749913473), 1e-9),
        ("hanley_mcneil", (0.63092, 0.83181), 2e-5),
        ("bootstrap", (0.624, 0.826), 0.01),  # pROC's ci.auc, by bootstrap
    ],
)
def test_named_intervals(asah, method, expected, within):
    auc = on_asah(asah, "roc_curve", ci_method=method).values.auc
    assert (auc.low, auc.high) == pytest.approx(expected, abs=within)


@pytest.mark.parametrize("method", ["delong_score", "delong_logit", "delong", "hanley_mcneil"])
def test_the_interval_touches_chance_at_the_confidence_that_the_p_value_names(asah, method):
    p_value = on_asah(asah, "roc_curve", {"score": "age"}, ci_method=method).values.p_value
    again = on_asah(asah, "roc_curve", {"score": "age"}, ci_method=method, confidence=1 - p_value)
    assert again.values.auc.low == pytest.approx(0.5)


def test_a_backwards_score_opens_with_the_remedy_and_offers_no_cutoff(asah):
    report = on_asah(asah, "roc_curve", direction="lower")
    assert report.values.auc.estimate == pytest.approx(1 - 0.731368563685637)
    assert report.narrative.startswith("With lower values taken as positive, the AUC of s100b is")
    assert report.advice[0].startswith('If higher values of s100b are known to indicate "Poor"')
    assert "Youden" not in report.narrative
    assert "has an AUC of 0.269 (95% CI" in report.cards[0].interpretation


@pytest.mark.parametrize("method", ["delong_score", "delong", "hanley_mcneil", "bootstrap"])
def test_perfect_separation_is_not_certainty(method):
    report = on_scores("roc_curve", range(10, 20), range(10), ci_method=method)
    auc, point = report.values.auc, report.values.youden
    assert (auc.estimate, auc.high) == (1, 1)
    assert 0.75 < auc.low < 0.85
    assert point.lr_positive.estimate is point.lr_positive.high is None
    assert 1 < point.lr_positive.low < 3
    assert codes(report) == {"perfect_separation"}


@pytest.mark.parametrize("sizes", [(20, 20), (100, 100), (20, 300)])
def test_the_default_interval_hardly_moves_when_a_few_pairs_are_misranked(sizes):
    positives, negatives = range(1000, 1000 + sizes[0] - 1), range(sizes[1])
    found = [
        on_scores("roc_curve", [*positives, sizes[1] - 0.5 - pairs], negatives).values
        for pairs in range(6)
    ]
    lows = [values.auc.low for values in found]
    assert 0.85 < min(lows) <= max(lows) < min(lows) + 0.03
    assert max(values.p_value for values in found) < 1e-5


def test_one_case_gives_estimates_without_intervals_and_a_caution_after_the_first_sentence():
    report = on_scores("roc_curve", [3], [1, 2, 4])
    assert report.values.auc.low is report.values.p_value is report.values.youden.specificity.low
    assert report.values.auc.low is None
    assert "negative cases. Caution" in report.narrative


def test_predictive_values_and_accuracy_follow_the_given_prevalence(asah):
    report = on_asah(asah, "roc_curve", prevalence=0.01)
    point, sensitivity, alarms = report.values.youden, 26 / 41, 14 / 72
    flagged = 0.01 * sensitivity + 0.99 * alarms
    assert point.flagged_share == pytest.approx(flagged)
    assert point.ppv.estimate == pytest.approx(0.01 * sensitivity / flagged)
    assert point.accuracy.estimate == pytest.approx(0.01 * sensitivity + 0.99 * (1 - alarms))
    error = math.sqrt(1 / 26 - 1 / 41 + 1 / 14 - 1 / 72)
    assert point.lr_positive.low == pytest.approx(sensitivity / alarms / math.exp(1.959964 * error))
    assert point.ppv.low == pytest.approx(1 / (1 + 99 / point.lr_positive.low))
    assert "the given prevalence of 1%, PPV is 3.2%" in report.narrative


def test_the_threshold_table_is_short_and_holds_the_optimum(asah):
    table = on_asah(asah, "roc_curve", {"score": "ndka"}).cards[5]
    assert 15 <= len(table.rows) <= 20
    assert table.rows[table.highlight][:3] == ["ndka >= 11.08", "70.7%", "51.4%"]
    assert len(table.export()["tp"]) == asah.ndka.nunique()


def test_repeating_each_patient_narrows_no_interval(asah):
    once = on_asah(asah, "roc_curve").values
    thrice = on_asah(tripled(asah), "roc_curve", {"score": "s100b", "cluster": "id"}).values
    assert thrice.auc_se == pytest.approx(once.auc_se)
    assert thrice.auc.low == pytest.approx(once.auc.low, abs=0.003)
    for rate in ("sensitivity", "specificity", "ppv", "npv", "accuracy", "lr_positive"):
        ours, plain = getattr(thrice.youden, rate), getattr(once.youden, rate)
        assert plain.low * 0.97 < ours.low <= plain.low


def test_subgroups_are_tested_as_compare_rocs_tests_them(asah):
    values = on_asah(asah, "roc_curve", {"score": "s100b", "group": "gender"}).values
    assert [(row.name, row.n_positive) for row in values.subgroups] == [
        ("Female", 21),
        ("Male", 20),
    ]
    assert values.heterogeneity.p_value == pytest.approx(0.616787759258242)


def test_subgroups_that_differ_are_named(asah):
    table = asah.assign(s100b=asah.s100b.where(asah.gender == "Male", -asah.s100b))
    narrative = on_asah(table, "roc_curve", {"score": "s100b", "group": "gender"}).narrative
    assert re.search(
        r'differs by gender .* It is 0\.280 .* in "Female" and 0\.773 .* in "Male"', narrative
    )


def test_a_subgroup_with_one_class_is_undefined(asah):
    report = on_asah(asah, "roc_curve", {"score": "s100b", "group": "gos6"})
    assert {row.auc.estimate for row in report.values.subgroups} == {None}
    assert "undefined_subgroup" in codes(report)


def test_subgroups_that_share_clusters_are_not_tested(asah):
    table = tripled(asah).assign(visit=[1] * 113 + [2] * 226)
    report = on_asah(table, "roc_curve", {"score": "s100b", "cluster": "id", "group": "visit"})
    assert report.values.heterogeneity is None
    assert "dependent_subgroups" in codes(report)


@pytest.mark.parametrize(
    ("mapping", "options", "mentioned"),
    [
        ({}, {"seed": 3}, "bootstrap"),
        ({"cluster": "age"}, {"ci_method": "hanley_mcneil"}, "cluster"),
        ({}, {"prevalence": 5}, "prevalence"),
    ],
)
def test_refusals(asah, mapping, options, mentioned):
    with pytest.raises(InputError, match=mentioned):
        on_asah(asah, "roc_curve", {"score": "s100b"} | mapping, **options)
