import pytest

import rocwise

MAPPING = {"actual": "y", "score": "s", "count": "n"}


@pytest.mark.parametrize("tool", ["calibration", "decision_curve"])
@pytest.mark.parametrize(("positive", "direction"), [(1, "higher"), (0, "lower")])
def test_fractions_called_percent_are_refused(tool, positive, direction):
    table = "y,s,n\n1,0.2,4\n0,0.2,16\n1,0.7,14\n0,0.7,6\n"
    given = {"percent": True, "positive_class": positive, "direction": direction}
    with pytest.raises(rocwise.InputError, match="leave out `percent`"):
        rocwise.run(tool, csv=table, column_mapping=MAPPING, **given)


def test_risks_under_one_percent_of_a_rare_outcome_are_percentages():
    table = "y,s,n\n1,0.2,4\n0,0.2,1996\n1,0.7,14\n0,0.7,1986\n"
    report = rocwise.run("calibration", csv=table, column_mapping=MAPPING, percent=True)
    assert report.values.observed_over_expected.estimate == pytest.approx(1)
