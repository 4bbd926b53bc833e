"""Rates at a target, and rules that are assured of one, in every tool that has them."""

import numpy as np
import pandas as pd
import pytest

import rocwise
from tests.analyses.calling import codes, on_asah, on_scores

SPECIFIC = {"criterion": "min_specificity", "target": 0.9, "resamples": 100}
AT = {"measure": "sensitivity_at_specificity", "at": 0.9, "resamples": 100}


@pytest.mark.parametrize("tool", ["optimal_cutoff", "optimism_correct"])
def test_the_rate_at_a_target_is_the_same_in_every_tool(asah, tool):
    report = on_asah(asah, tool, **SPECIFIC)
    compared = on_asah(asah, "compare_rocs", {"scores": ["s100b", "ndka"]}, **AT)
    assert report.values.at_target == compared.values.curves[0].value
    assert report.values.at_target.estimate == 16 / 41
    assert "sparse_region" in codes(report)


def test_the_rate_leads_the_answer_and_the_two_rules_are_told_apart():
    report = on_scores(
        "optimal_cutoff", range(41, 91), range(50), criterion="min_sensitivity", target=0.9
    )
    assert report.narrative.startswith("At a sensitivity of 90%, a detects")
    assert (report.values.optima[0].cutoff, report.values.assured.cutoff) == (46, 42)
    assert (
        "may well miss the target. To meet it with 95% confidence, use a >= 42" in report.narrative
    )


def test_without_an_assured_rule_the_answer_gives_the_cases_that_it_would_take(asah):
    report = on_asah(asah, "optimal_cutoff", criterion="min_sensitivity", target=0.95)
    assert report.values.assured is None
    assert dict(report.values.assured_needs) == {"positive": 59, "negative": None}
    assert "that would take 59 positive cases" in report.narrative


def test_a_perfect_ppv_on_a_few_negatives_is_not_taken_for_a_target_met(asah):
    report = on_asah(asah, "optimal_cutoff", criterion="min_ppv", target=0.5, prevalence=0.01)
    assert (report.values.optima[0].ppv.estimate, report.values.assured) == (1, None)
    assert report.values.at_target.low == 0
    assert "No cutoff can be assured of it" in report.narrative


def test_a_rate_that_no_cutoff_gives_is_called_so_beside_the_best_rule():
    levels = np.tile([3, 2, 1], 2)
    table = pd.DataFrame({"y": [1, 1, 1, 0, 0, 0], "a": levels, "n": [40, 40, 20, 5, 25, 70]})
    mapping = {"actual": "y", "count": "n"}
    chosen = rocwise.run(
        "optimal_cutoff", data=table, column_mapping=mapping | {"score": "a"}, **SPECIFIC
    )
    assert chosen.values.at_target.estimate == pytest.approx(0.48)
    assert "no cutoff gives it. The rule with" in chosen.narrative
    both = mapping | {"scores": ["a", "b"]}
    compared = rocwise.run("compare_rocs", data=table.assign(b=levels), column_mapping=both, **AT)
    assert dict(compared.values.curves[0].best_rule) == {
        "rule": "a >= 3",
        "sensitivity": 0.4,
        "specificity": 0.95,
    }
    assert "a >= 3, with sensitivity 40.0% and specificity 95.0%" in compared.narrative
