"""A curve of millions of rows is built and summed in blocks, of narrow counts."""

import numpy as np
import pytest

import rocwise
from rocwise_analyses.stats import Sample, arrays, curve
from rocwise_analyses.stats.roc import measurement
from tests.contract import examples


@pytest.fixture
def small_blocks(monkeypatch):
    def shrink():
        for module in (arrays, curve, measurement):
            monkeypatch.setattr(module, "BLOCK", 16)

    return shrink


@pytest.mark.parametrize("decimals", [0, 1, 2, 9])
@pytest.mark.parametrize("share", [0, 0.02, 0.5])
def test_blocks_give_the_curve_that_one_sort_does(small_blocks, decimals, share):
    rng = np.random.default_rng(0)
    positive = rng.random(1000) < share
    score = (rng.normal(size=1000) + positive).round(decimals)
    score[:40] = [np.inf, -np.inf] * 20
    plain, _ = curve.curve_and_cells(score, positive, None)
    small_blocks()
    merged = curve.curve_of(score, positive)
    for name in ("values", "tp", "fp"):
        assert np.array_equal(getattr(merged, name), getattr(plain, name))


def test_moments_give_the_variance_and_skewness_that_each_case_does(small_blocks):
    rng = np.random.default_rng(0)
    positive = rng.random(1000) < 0.3
    sample = Sample([(rng.normal(size=1000) + 2 * positive).round(2)], positive)
    plain = measurement.by_formula(sample).covariance
    small_blocks()
    summed = measurement.by_formula(sample).covariance
    assert summed.parts[0].size == 1 < plain.parts[0].size
    assert summed.variance(0) == pytest.approx(plain.variance(0), rel=1e-12, abs=0)
    assert summed.third_cumulant(0) == pytest.approx(plain.third_cumulant(0), rel=1e-10, abs=0)


DESIGNS = {"cluster", "weight", "time", "fold", "scores"}
ONE_CURVE = [call for call in examples.CALLS if call[1] and not call[1].keys() & DESIGNS]
ONE_CURVE += [
    ("roc_curve", examples.ONE, {"smooth": "binormal", "sensitivities": [0.9]}),
    ("roc_curve", examples.ONE, {"ci_method": "bootstrap", "resamples": 100}),
    ("compare_rocs", examples.ONE | examples.SITE, {"measure": "partial_auc", "resamples": 100}),
    ("compare_rocs", examples.ONE | examples.SITE, {"measure": "average_precision"}),
    ("compare_rocs", examples.ONE | examples.SITE, {"margin": 0.1}),
    ("optimal_cutoff", examples.ONE, {"criterion": "min_ppv", "target": 0.6, "resamples": 100}),
    ("optimal_cutoff", examples.ONE, {"criterion": "min_npv", "target": 0.9, "resamples": 100}),
]


@pytest.mark.parametrize("call", ONE_CURVE, ids=examples.name)
def test_narrow_counts_overflow_nowhere(monkeypatch, call):
    """Sixteen bits stand to 6,000 rows as 32 do to the most that get them."""

    def answer():
        report = rocwise.run(call[0], **examples.arguments(call, table))
        charts = [card.vega_lite for card in report.cards if card.kind == "chart"]
        return examples.leaves([report.values.model_dump(), charts])

    table = examples.table(rows=6000, decimals=4)
    wide = answer()
    monkeypatch.setattr(curve, "NARROW_ROWS", range(2**13))
    monkeypatch.setattr(curve, "NARROW", np.int16)
    assert answer() == pytest.approx(wide)
