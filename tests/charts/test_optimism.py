import pytest

from tests.analyses.calling import on_asah, on_scores
from tests.charts.reading import binormal, chart_of, column, tables, words


def test_the_three_forms_and_the_spread_of_the_cutoff(asah):
    report = on_asah(asah, "optimism_correct")
    spec, youden = chart_of(report), report.values.youden_j
    [dots], [spikes] = tables(spec, "form"), tables(spec, "share")
    assert list(column(dots, "value")[:3]) == [youden.apparent, youden.corrected, youden.held_out]
    [own] = [spike for spike in spikes if spike["rule"] == "s100b ≥ 0.2"]
    assert own["y"] == pytest.approx(report.values.same_rule_share)


def test_many_cutoffs_are_pooled_and_none_is_lost():
    [spikes] = tables(chart_of(on_scores("optimism_correct", *binormal(5_000, shift=0.3))), "share")
    assert 10 < len(spikes) <= 51
    assert column(spikes, "y").sum() == pytest.approx(1)


def test_a_class_too_small_to_resample_has_apparent_figures_only():
    spec = chart_of(on_scores("optimism_correct", [3], [1, 2, 4]))
    assert set(column(tables(spec, "form")[0], "form")) == {"Apparent"}
    assert "Share of resamples" not in words(spec)
