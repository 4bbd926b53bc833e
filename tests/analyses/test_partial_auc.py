import pytest

from rocwise import InputError
from tests.analyses.calling import codes, on_asah, on_scores, tripled


def test_the_default_region_of_asah(asah):
    report = on_asah(asah, "partial_auc")
    values = report.values
    assert values.area.estimate == pytest.approx(0.0327574525745257)
    assert (values.chance_area, values.max_area) == pytest.approx((0.005, 0.1))
    assert (values.positives_in_region, values.negatives_in_region) == (16, 7)
    assert report.narrative.startswith(
        "Over specificity 90% to 100%, s100b has a partial AUC of 0.0328"
    )
    assert codes(report) == {"sparse_region"}


def test_the_percentile_interval_is_procs(asah):
    area = on_asah(asah, "partial_auc", ci_method="percentile", resamples=20_000).values.area
    assert (area.low, area.high) == pytest.approx((0.01975, 0.04919), abs=0.001)


def test_the_whole_range_is_the_auc(asah):
    values = on_asah(asah, "partial_auc", focus="sensitivity", range_low=0).values
    assert (
        values.area.estimate == values.standardized.estimate == pytest.approx(values.auc.estimate)
    )


def test_values_under_the_diagonal_are_kept():
    report = on_scores("partial_auc", [4, 5, 6, 7, 8], [1, 2, 3, 9, 10], range_low=0.8)
    assert report.values.standardized.estimate == pytest.approx(4 / 9)
    assert "below_diagonal" in codes(report)


@pytest.mark.parametrize("method", ["score", "percentile"])
def test_perfect_separation_leaves_the_interval_open(method):
    rate = on_scores("partial_auc", range(50, 100), range(50), ci_method=method).values.mean_rate
    assert rate.estimate == 1
    assert rate.low < 0.9


def test_clusters_are_resampled_whole(asah):
    once = on_asah(asah, "partial_auc").values.area_se
    thrice = on_asah(tripled(asah), "partial_auc", {"score": "s100b", "cluster": "id"}).values
    assert thrice.area_se == pytest.approx(once, rel=0.08)


def test_a_reversed_region_is_refused_with_the_axis_explained(asah):
    with pytest.raises(InputError, match="false positive rate"):
        on_asah(asah, "partial_auc", range_high=0.1)
