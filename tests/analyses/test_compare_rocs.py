import numpy as np
import pandas as pd
import pytest

import rocwise
from rocwise import InputError
from rocwise_analyses.shared import samples
from tests import witness
from tests.analyses.calling import codes, on_asah, tripled

PAIR = {"scores": ["s100b", "ndka"]}
THREE = {"scores": ["s100b", "ndka", "wfns"]}
GROUPS = {"score": "s100b", "group": "gender"}


def compare(asah, mapping=PAIR, **options):
    return on_asah(asah, "compare_rocs", mapping, **options)


def compare_columns(y, options=None, **scores):
    mapping = {"actual": "y", "scores": list(scores)}
    table = pd.DataFrame({"y": y, **scores})
    return rocwise.run("compare_rocs", data=table, column_mapping=mapping, **(options or {}))


def test_a_large_p_is_not_equivalence_and_the_covariance_is_in_a_card(asah):
    narrative = compare(asah).narrative
    assert narrative.startswith(
        'For outcome "Poor", the data do not show that the AUC differs between s100b and ndka '
        "(p = 0.164, paired DeLong test): "
        "0.731 against 0.612, a difference of 0.119 (95% CI -0.049 to 0.288). "
        "A large p-value is not evidence that they are equivalent."
    )
    assert "a covariance of -0.00076" in compare(asah).cards[-2].interpretation


def test_the_verdict_names_the_better_score_in_either_order(asah):
    assert "higher for wfns than for age" in compare(asah, {"scores": ["wfns", "age"]}).narrative
    assert "lower for age than for wfns" in compare(asah, {"scores": ["age", "wfns"]}).narrative


@pytest.mark.parametrize(
    ("options", "statistic"),  # from pROC's roc.test, by bootstrap
    [
        ({"measure": "partial_auc"}, 2.289),
        ({"measure": "sensitivity_at_specificity", "at": 0.9}, 1.399),
        ({"method": "bootstrap"}, 1.379),
    ],
)
def test_bootstrap_statistics(asah, options, statistic):
    values = compare(asah, resamples=20_000, **options).values
    assert values.comparisons[0].statistic == pytest.approx(statistic, abs=0.08)


def test_a_partial_area_stands_beside_the_whole(asah):
    report = compare(asah, measure="partial_auc")
    assert report.values.curves[0].value.estimate == pytest.approx(0.0327574525745257)
    assert report.values.whole_auc[0].p_value == pytest.approx(0.164295175223054)
    assert "chosen before looking" in report.narrative


def test_a_region_of_few_cases_gets_a_more_careful_test_than_procs(asah):
    def p_value(**options):
        values = compare(asah, measure="partial_auc", resamples=20_000, **options).values
        return values.comparisons[0].p_value

    assert p_value(method="bootstrap") == pytest.approx(0.022, abs=0.003)
    assert p_value(method="bootstrap") < p_value() < 0.03
    assert p_value(range_low=0.97) > 2 * p_value(range_low=0.97, method="bootstrap")


def test_three_scores_get_a_joint_test_a_ranking_and_adjusted_pairs(asah):
    values = compare(asah, THREE).values
    assert (values.omnibus.statistic, values.omnibus.df) == (pytest.approx(12.5127282824235), 2)
    assert [curve.rank for curve in values.curves] == [2, 3, 1]
    first, second, third = values.comparisons
    assert [pair.p_adjusted for pair in values.comparisons] == pytest.approx(
        [first.p_value, 2 * second.p_value, 3 * third.p_value]
    )
    assert values.n_significant == 1


def test_a_reference_is_the_second_of_every_pair(asah):
    pairs = compare(asah, THREE, reference="ndka").values.comparisons
    assert [(pair.first, pair.second) for pair in pairs] == [("s100b", "ndka"), ("wfns", "ndka")]


def test_fifty_scores_fit_in_a_result_with_the_best_first():
    rng = np.random.default_rng(0)
    y = np.arange(400) % 2
    report = compare_columns(y, **{f"marker_{i}": rng.normal(y * i / 25) for i in range(50)})
    values = report.structured()["values"]
    assert (values["n_curves"], values["n_comparisons"]) == (50, 1225)
    assert values["curves"][0]["rank"] == 1
    assert values["comparisons"][0]["p_value"] == min(p.p_value for p in report.values.comparisons)


def test_non_inferiority_holds_just_when_the_interval_clears_the_margin(asah):
    low = compare(asah, margin=0.1).values.comparisons[0].difference.low
    assert compare(asah, margin=-low).values.comparisons[0].p_value == pytest.approx(0.025)
    shown, not_shown = (compare(asah, margin=by - low) for by in (0.001, -0.001))
    assert "the data show that s100b is non-inferior" in shown.narrative
    assert "do not show that s100b is non-inferior" in not_shown.narrative
    assert [each.values.comparisons[0].non_inferior for each in (shown, not_shown)] == [True, False]
    assert "ndka is non-inferior" in compare(asah, margin=0.3, alternative="less").narrative


def test_venkatramans_paired_test_is_near_procs(asah):
    assert compare(asah, measure="whole_curve").values.comparisons[0].p_value == pytest.approx(
        0.2, abs=0.03
    )


@pytest.mark.parametrize("is_paired", [True, False])
def test_the_whole_curve_test_sees_crossing_curves_of_equal_area(is_paired):
    rng, y = np.random.default_rng(0), np.arange(300) % 2
    wide, narrow = rng.normal(y * 2, 1 + 2 * y), rng.normal(y * 2, 3 - 2 * y)
    table, mapping = pd.DataFrame({"y": y, "a": wide, "b": narrow}), {"scores": ["a", "b"]}
    if not is_paired:
        table, mapping = table.melt("y"), {"score": "value", "group": "variable"}
    report = rocwise.run(
        "compare_rocs",
        data=table,
        column_mapping={"actual": "y"} | mapping,
        measure="whole_curve",
        resamples=500,
    )
    assert report.values.comparisons[0].p_value < 0.01 < report.values.whole_auc[0].p_value
    assert "curves_cross" in codes(report)


def test_curves_of_a_large_sample_that_only_touch_do_not_cross():
    first, y = witness.scores(1, 20_000, 20_000, 6)
    second = first + np.random.default_rng(2).normal(0, 0.05, len(y))
    assert "curves_cross" not in codes(compare_columns(y, a=first, b=second))


@pytest.mark.parametrize("measure", ["auc", "partial_auc", "whole_curve"])
def test_identical_rankings(measure):
    score, y = witness.scores(1, 20, 20)
    report = compare_columns(y, {"measure": measure}, a=score, b=np.exp(score))
    assert report.values.comparisons[0].p_value == 1
    assert "identical_ranking" in codes(report)


def test_two_perfect_scores_are_not_known_to_be_equal():
    y = np.arange(20) >= 10
    difference = compare_columns(y, a=np.arange(20), b=y * 1.0).values.comparisons[0].difference
    assert difference.low < -0.1 < 0.1 < difference.high


def test_repeating_each_patient_adds_no_evidence(asah):
    once = compare(asah).values.comparisons[0]
    thrice = compare(tripled(asah), PAIR | {"cluster": "id"}).values.comparisons[0]
    assert thrice.statistic == pytest.approx(once.statistic)


def test_two_scores_are_compared_within_each_subgroup(asah):
    values = compare(asah, PAIR | {"group": "gender"}).values
    women = compare(asah[asah.gender == "Female"]).values.comparisons[0]
    assert values.subgroups[0].difference == women.difference
    assert values.heterogeneity.df == 1


def test_a_group_with_one_class_is_left_out_and_named(asah):
    table = asah.assign(gender=asah.gender.mask(asah.gos6 == 4, "Unknown"))
    report = compare(table, GROUPS)
    assert [curve.name for curve in report.values.curves] == ["Female", "Male"]
    assert '"Unknown"' in report.narrative


@pytest.mark.parametrize(
    ("mapping", "options", "mentioned"),
    [
        ({"score": "s100b"}, {}, "nothing to compare"),
        ({"score": "s100b", "group": "gos6"}, {}, "both classes"),
        (THREE | {"group": "gender"}, {}, "Leave out `group`"),
        (PAIR | {"cluster": "age"}, {"measure": "whole_curve"}, "cannot honour `cluster`"),
        (PAIR, {"range_low": 0.8}, "would be ignored"),
        (PAIR, {"resamples": 500}, "would be ignored"),
        (PAIR, {"measure": "sensitivity_at_specificity"}, "needs `at`"),
        (PAIR, {"measure": "partial_auc", "method": "delong"}, "whole AUC"),
        (PAIR, {"margin": 0.1, "alternative": "two_sided"}, "one-sided"),
        (PAIR, {"reference": "age"}, "not among"),
    ],
)
def test_refusals(asah, mapping, options, mentioned):
    with pytest.raises(InputError, match=mentioned):
        compare(asah, mapping, **options)


def test_work_that_would_outlast_a_client_is_refused_at_once():
    table = pd.DataFrame({"y": [0, 0, 1, 1], "a": [1, 2, 2, 3], "b": [2, 1, 3, 1], "n": 10**9})
    mapping = {"actual": "y", "scores": ["a", "b"], "count": "n"}
    with pytest.raises(InputError, match="too long"):
        rocwise.run("compare_rocs", data=table, column_mapping=mapping, measure="whole_curve")


def test_more_rows_than_the_scores_allow_are_refused_at_once(asah, monkeypatch):
    monkeypatch.setattr(samples, "MOST_ROWS_TIMES_SCORES", 300)
    assert compare(asah).data.rows_used == 113
    with pytest.raises(InputError, match="with 3 scores takes at most 100 rows"):
        compare(asah, THREE)
