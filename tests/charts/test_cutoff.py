import numpy as np
import pytest

from tests.analyses.calling import on_asah, on_scores
from tests.charts.reading import binormal, chart_of, column, tables, words

SHAPES = {
    "plain": lambda z: z,
    "whole numbers": lambda z: np.round(8 * z),
    "five levels": lambda z: np.round(z).clip(-1, 3),
    "long tail": lambda z: np.exp(4 * z),
    "many zeros": lambda z: np.maximum(0, np.exp(2 * z) - 1),
    "infinite": lambda z: np.where(abs(z) > 1.5, np.sign(z) * np.inf, z),
    "sentinel": lambda z: np.where(z < -2, -999, z),
    "far from zero": lambda z: 1.7e9 + z,
    "tiny": lambda z: z * 1e-300,
    "huge": lambda z: z * 1e280,
}


def cutoff_position(spec):
    [rule] = spec["vconcat"][0]["layer"][-1]["data"]["values"]
    return rule["x"]


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_bars_hold_every_case_on_its_own_side_of_the_cutoff(shape, sign):
    positives, negatives = (sign * scores for scores in binormal(701, SHAPES[shape]))
    direction = "higher" if sign > 0 else "lower"
    options = {"direction": direction, "criterion": "closest_topleft", "resamples": 100}
    report = on_scores("optimal_cutoff", positives, negatives, keep_values=[-999, 999], **options)
    spec, best = chart_of(report), report.values.optima[0]
    [bars] = tables(spec, "cases")
    shares = column(bars, "y") * 701
    is_flagged = sign * (column(bars, "x") + column(bars, "x2") - 2 * cutoff_position(spec)) > 0
    counts = [
        abs(shares[side & flagged].sum())
        for side in (shares > 0, shares < 0)
        for flagged in (is_flagged, ~is_flagged)
    ]
    assert counts == pytest.approx([best.tp, best.fn, best.fp, best.tn], abs=0.01)
    # No tail or outlier squeezes the scores into a bar or two.
    assert len(set(column(bars, "x"))) >= (5 if shape == "five levels" else 12)
    assert "Distance to corner" in words(spec)


def test_a_skewed_marker_gets_a_log_axis_on_which_the_cutoff_meets_its_tick(asah):
    spec = chart_of(on_asah(asah, "optimal_cutoff"))
    shown = words(spec)
    assert {"Cutoff: s100b ≥ 0.2", "s100b (log scale)"} <= set(shown)
    ticks = spec["vconcat"][-1]["encoding"]["x"]["axis"]["values"]
    labels = shown[shown.index("s100b (log scale)") - len(ticks) :][: len(ticks)]
    assert labels == ["0.05", "0.1", "0.2", "0.5", "1", "2"]
    assert cutoff_position(spec) == pytest.approx(ticks[2])


def test_the_summit_is_shaded_and_the_objective_peaks_at_the_optimum(asah):
    report = on_asah(asah, "optimal_cutoff")
    spec = chart_of(report)
    line, [dot] = tables(spec, "figure")
    assert column(line, "y").max() == dot["y"] == pytest.approx(report.values.optima[0].youden_j)
    [shade] = spec["vconcat"][0]["layer"][0]["data"]["values"]
    assert shade["x"] < dot["x"] < shade["x2"]


def test_every_tie_is_marked():
    spec = chart_of(on_scores("optimal_cutoff", [2, 4, 6], [1, 3, 5]))
    _line, dots = tables(spec, "figure")
    assert list(column(dots, "rule")) == ["a ≥ 2", "a ≥ 4", "a ≥ 6"]


def test_scores_off_the_axis_are_counted():
    positives, negatives = binormal(100)
    positives[:3], negatives[:2] = np.inf, -1e6
    spec = chart_of(on_scores("optimal_cutoff", positives, negatives))
    assert "The end bars take in 5 cases beyond the axis" in words(spec)


def test_levels_are_named(asah):
    levels = ["none", "mild", "moderate", "severe", "coma"]
    graded = asah.assign(grade=[levels[wfns - 1] for wfns in asah.wfns])
    spec = chart_of(on_asah(graded, "optimal_cutoff", {"score": "grade"}, score_levels=levels))
    assert {*levels, "Cutoff: grade is severe or higher"} <= set(words(spec))
    assert cutoff_position(spec) == pytest.approx(3 / 5)


@pytest.mark.parametrize(
    ("criterion", "target", "figure"),
    [
        ("min_ppv", 0.1, "ppv"),
        ("min_npv", 0.97, "npv"),
        ("max_flagged_share", 0.2, "flagged_share"),
    ],
)
def test_a_target_is_drawn_against_its_figure(asah, criterion, target, figure):
    report = on_asah(asah, "optimal_cutoff", criterion=criterion, target=target, prevalence=0.05)
    panel = chart_of(report)["vconcat"][-1]
    reached = getattr(report.values.optima[0], figure)
    assert tables(panel, "figure")[1][0]["y"] == pytest.approx(
        getattr(reached, "estimate", reached)
    )
    assert tables(panel, "target")[0][0]["y"] == target
