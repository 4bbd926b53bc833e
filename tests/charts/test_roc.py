import numpy as np
import pytest

from tests.analyses.calling import on_asah, on_scores
from tests.charts.reading import binormal, chart_of, column, tables, words


def test_the_curve_has_its_area_band_and_marked_rule(asah):
    report = on_asah(asah, "roc_curve", ci_method="delong")
    spec = chart_of(report)
    curve, _marker = tables(spec, "rule")
    area = np.trapezoid(column(curve, "y"), column(curve, "x"))
    assert area == pytest.approx(report.values.auc.estimate)
    assert {
        "AUC 0.731 (95% CI 0.630 to 0.833)",
        "95% pointwise confidence band",
        "s100b ≥ 0.2: sensitivity 63.4%, specificity 80.6%",
    } <= set(words(spec))


def test_a_thinned_curve_keeps_its_marked_point_and_the_corners_of_a_long_step():
    positives, negatives = binormal(20_000)
    positives[:5_000] = negatives[:2_000] = 0.25
    spec = chart_of(on_scores("roc_curve", positives, negatives))
    curve, [marker] = tables(spec, "rule")
    assert len(curve) <= 1_000
    assert marker in curve
    steps = np.diff(column(curve, "y"))
    assert steps.max() == pytest.approx(0.25)


@pytest.mark.parametrize("focus", ["specificity", "sensitivity"])
@pytest.mark.parametrize(("low", "high"), [(0.9, 1), (0.33, 0.71), (0, 0.2)])
def test_the_shaded_shape_is_the_partial_area(asah, focus, low, high):
    report = on_asah(asah, "partial_auc", focus=focus, range_low=low, range_high=high)
    spec = chart_of(report)
    *_, shade, _curve = spec.get("vconcat", [spec])[0]["layer"]
    x, y = (column(shade["data"]["values"], side) for side in "xy")
    shoelace = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    assert shoelace == pytest.approx(report.values.area.estimate, abs=1e-6)


def test_a_narrow_region_is_enlarged_with_points_of_its_own():
    report = on_scores("partial_auc", *binormal(50_000), range_low=0.999, resamples=100)
    _square, enlarged = chart_of(report)["vconcat"]
    [curve] = tables(enlarged, "rule")
    assert len(curve) > 40
    assert column(curve, "x").max() <= 0.001
