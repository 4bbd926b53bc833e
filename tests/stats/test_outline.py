import numpy as np
import pytest

from rocwise_analyses.stats.curve import curve_of
from rocwise_analyses.stats.roc import band, outline
from tests import witness


def test_a_thinned_curve_keeps_its_ends_its_marked_point_and_the_corners_of_a_long_step():
    score, positive = witness.scores(1, 20_000, 30_000, 6)
    curve = curve_of(np.where(np.abs(score) < 0.3, 0, score), positive)
    step = int(curve.points_of(0))
    points = outline.thinned(curve, keep=[4321])
    assert len(points) <= 1000
    assert {0, 4321, step - 1, step, curve.last} <= set(points)


def test_spaced_points_span_both_rates_when_positives_are_rare():
    curve = curve_of(*witness.scores(1, 200, 100_000, 6, shift=3))
    tp, fp = curve.at(outline.spaced(curve, 20, keep=[77]))
    assert len(tp) <= 20
    assert max(np.diff(tp).max() / 200, np.diff(fp).max() / 100_000) < 0.12


def test_the_band_holds_the_sensitivities_within_z_standard_errors_of_the_curve():
    score, positive = witness.scores(0, 40, 70, decimals=0)
    rates, low, high = band.pointwise(curve_of(score, positive), (40, 70), 1.96)
    _, tp, fp = np.array(witness.rules(score, positive)).T
    steps = np.linspace(0, len(tp) - 1, 20_000)
    hits, alarms = (np.interp(steps, range(len(tp)), side / side[-1]) for side in (tp, fp))
    for at in (12, 30, 60):
        for end in (low[at], high[at]):
            squares = 40 * (hits - end) ** 2 / (end * (1 - end))
            squares += 70 * (alarms - rates[at]) ** 2 / (rates[at] * (1 - rates[at]))
            assert squares.min() ** 0.5 == pytest.approx(1.96, abs=0.003)


def test_a_short_curve_is_shown_from_its_first_value_to_its_last():
    curve = curve_of(np.arange(5.0), np.arange(5) > 2)
    assert outline.spaced(curve, 20).tolist() == [1, 2, 3, 4, 5]
