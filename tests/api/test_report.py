"""What Python code takes from a Report."""

import numpy as np
import pytest
import scipy

import rocwise
from tests.contract import examples

TABLE = examples.table()
REPORT = rocwise.roc_curve(TABLE.ill, TABLE.a)


def test_a_table_is_whole_and_of_numbers():
    table = REPORT.table("threshold_table")
    assert len(table) == TABLE.a.nunique()
    assert all(np.issubdtype(kind, np.number) for kind in table.dtypes)
    with pytest.raises(rocwise.InputError, match="Did you mean `threshold_table`"):
        REPORT.table("thresholds")
    with pytest.raises(rocwise.InputError, match="rebuilt from JSON"):
        rocwise.report_from_json(REPORT.model_dump_json()).table("threshold_table")


def test_the_points_of_each_curve_enclose_its_area():
    points = REPORT.table("roc_curve")
    assert np.trapezoid(points.tpr, points.fpr) == pytest.approx(REPORT.values.auc.estimate)
    compared = rocwise.compare_rocs(TABLE.ill, TABLE[["a", "b"]])
    points = compared.table("comparison_chart").query("name == 'b'")
    assert np.trapezoid(points.tpr, points.fpr) == pytest.approx(
        compared.values.curves[1].auc.estimate
    )


def test_metrics_are_flat_finite_floats():
    metrics = rocwise.compare_rocs(TABLE.ill, TABLE[["a", "b"]], margin=0.2).metrics()
    assert metrics["comparisons.0.non_inferior"] == 1
    assert all(type(each) is float and np.isfinite(each) for each in metrics.values())
    assert REPORT.metrics()["auc.low"] == REPORT.values.auc.low


def test_its_repr_is_the_short_answer():
    assert repr(REPORT).startswith('For detecting ill "1", a has an AUC of')
    assert len(repr(REPORT)) < 150


def test_it_saves_by_suffix(tmp_path):
    assert REPORT.save(str(tmp_path / "curve.png")).read_bytes().startswith(b"\x89PNG")
    page = REPORT.save(tmp_path / "report.html").read_text("utf-8")
    assert f"NumPy {np.__version__} and SciPy {scipy.__version__}" in page
