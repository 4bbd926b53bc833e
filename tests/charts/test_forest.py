import pytest

from rocwise.plugin import Estimate
from rocwise_analyses.shared.charts.forest import forest
from tests.analyses.calling import on_asah
from tests.charts.reading import charts_of, column, tables, words


def test_a_long_list_says_that_it_is_cut_and_keeps_the_overall_line():
    rows = [(f"site {at}", Estimate.of(0.7, 0.6, 0.8)) for at in range(45)]
    shown = words(forest(rows, "AUC", 0.9, overall=Estimate.of(0.75), null=0.5))
    assert {"The first 40 of 45", "site 39", "All rows", "0.750", "AUC (90% CI)"} <= set(shown)
    assert "site 40" not in shown


def test_a_line_without_an_estimate_says_so():
    assert "undefined" in words(forest([("empty", Estimate(estimate=None))], "AUC", 0.95))


def test_cutoffs_of_levels_lie_between_the_levels(asah):
    report = on_asah(asah, "optimal_cutoff", {"score": "wfns", "group": "gender"})
    [lines] = tables(charts_of(report)[-1], "words")
    assert list(column(lines, "words")) == ["wfns >= 2", "wfns >= 2", "wfns >= 4"]
    assert column(lines, "x") == pytest.approx([1 / 5, 1 / 5, 3 / 5])


@pytest.mark.parametrize(("high", "tick"), [(1.3, "1.1"), (9, "4"), (1e11, "1e+4")])
def test_an_axis_of_ratios_has_one_and_steps_that_suit_its_span(high, tick):
    rows = [("a", Estimate.of(1.2, 0.95, high))]
    assert {"1", tick} <= {*words(forest(rows, "Odds ratio", 0.95, null=1, is_log=True))}
