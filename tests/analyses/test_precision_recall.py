import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rocwise
from rocwise_analyses import stats
from tests.analyses.calling import codes, on_asah, on_scores, tripled

TOOL = "precision_recall"
REFERENCE = json.loads((Path(__file__).parents[1] / "reference" / f"{TOOL}.json").read_text())


def ends(figure):
    return figure.estimate, figure.low, figure.high


def plain_average(positives, negatives, prevalence):
    recall, alarms = (
        (np.array(side)[:, None] >= positives).mean(axis=0) for side in (positives, negatives)
    )
    return np.mean(prevalence * recall / (prevalence * recall + (1 - prevalence) * alarms))


@pytest.mark.parametrize("case", REFERENCE["cases"])
def test_agrees_with_scikit_learn(asah, case):
    values = on_asah(asah, TOOL, {"score": case["score"]}, **case["options"]).values
    assert values.average_precision.estimate == pytest.approx(case["average_precision"], abs=1e-12)
    assert values.baseline == (case["options"]["prevalence"] or 41 / 113)


def test_closed_form_is_the_jackknife():
    positives, negatives = [9, 7, 7, 5, 4, 4, 1], [8, 7, 4, 3, 3, 2, 1, 0, 0]
    curve = stats.curve.curve_of(np.array(positives + negatives, float), np.arange(16) < 7)
    counts = curve.at(slice(None))
    influence, _ = stats.roc.precision._Steps(counts, prevalence=0.2).jackknife()
    left_out = (
        [plain_average(np.delete(positives, at), negatives, 0.2) for at in range(7)],
        [plain_average(positives, np.delete(negatives, at), 0.2) for at in range(9)],
    )
    expected = sum((len(each) - 1) * np.var(each) for each in left_out)
    assert stats.design.covariance.of_cells(counts, influence).variance(0).total == pytest.approx(
        expected
    )


@pytest.mark.parametrize(("negatives", "shift"), [(20, 0), (20, 2.3), (200, 1)])
def test_interval_covers(negatives, shift):
    rng = np.random.default_rng(1)
    prevalence = 20 / (20 + negatives)

    def average(scale):
        positive = np.arange((20 + negatives) * scale) < 20 * scale
        sample = stats.design.sample.Sample([rng.normal(shift * positive)], positive)
        return stats.roc.precision.average(sample, prevalence, 0.95)

    truth = average(5000).estimate
    estimates, lows, highs = np.array([average(1).figures for _ in range(300)]).T
    assert np.mean((lows <= truth) & (truth <= highs)) >= 0.92
    assert np.median(highs - lows) < 2.5 * 3.92 * estimates.std()


def test_each_rule_is_the_strictest_that_reaches_its_recall(asah):
    poor = asah["outcome"] == "Poor"
    rows = on_asah(asah, TOOL, recalls=[0.9, 0.3, 1]).values.at_recall
    assert [row.target for row in rows] == [0.3, 0.9, 1]
    for row in rows[:2]:
        flagged = asah.eval(row.rule)
        assert (row.tp, row.fp) == ((flagged & poor).sum(), (flagged & ~poor).sum())
        assert row.precision.estimate == pytest.approx(poor[flagged].mean())
        stricter = asah["s100b"] > asah["s100b"][flagged].min()
        assert stricter[poor].mean() < row.target <= row.recall.estimate


def test_a_recall_met_exactly_is_not_overshot():
    values = on_scores(TOOL, range(100), [-1.5, 50.5], recalls=[0.07]).values
    assert values.at_recall[0].tp == 7


@pytest.mark.parametrize("extra", [{}, {"cluster": "age"}])
def test_counts_and_row_order_change_nothing(asah, extra):
    table = asah.groupby(["outcome", "wfns", "age"]).size().reset_index(name="n")[::-1]
    rows = on_asah(asah, TOOL, {"score": "wfns"} | extra)
    counted = on_asah(table, TOOL, {"score": "wfns", "count": "n"} | extra)
    assert ends(counted.values.average_precision) == pytest.approx(
        ends(rows.values.average_precision)
    )
    assert counted.narrative == rows.narrative


def test_repeating_each_patient_adds_no_information(asah):
    once = on_asah(asah, TOOL).values.average_precision
    thrice = on_asah(tripled(asah), TOOL, {"score": "s100b", "cluster": "id"}).values
    assert ends(thrice.average_precision) == pytest.approx(ends(once), abs=0.01)


def test_counts_in_the_trillions_keep_their_interval():
    table = pd.DataFrame({"y": [1, 1, 0, 0], "a": [2, 1, 2, 1], "n": [3, 1, 1, 3]})
    widths = []
    for scale in (10**6, 10**12):
        figure = rocwise.run(
            TOOL,
            data=table.assign(n=table["n"] * scale),
            column_mapping={"actual": "y", "score": "a", "count": "n"},
        ).values.average_precision
        widths.append(figure.high - figure.low)
    assert widths[0] / widths[1] == pytest.approx(1000, rel=0.01)


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_separation_keeps_an_interval(direction):
    report = on_scores(TOOL, range(20, 40), range(20), direction=direction)
    estimate, low, high = ends(report.values.average_precision)
    assert low < estimate <= high
    assert high - low > 0.02
    assert "perfect_separation" in codes(report)


def test_one_positive_gets_no_interval():
    values = on_scores(TOOL, [3], [1, 2, 4]).values
    assert ends(values.average_precision) == (0.5, None, None)
    assert values.at_recall[0].precision.low is None


def test_narrative_claims_only_what_the_interval_shows(asah):
    assert "better than chance: 1.89 times the 0.363" in on_asah(asah, TOOL).narrative
    assert "do not show" in on_scores(TOOL, range(1, 40, 2), range(0, 40, 2)).narrative
    assert (
        on_asah(asah, TOOL, direction="lower")
        .text()
        .startswith("For the assistant:\n- If higher values")
    )


def test_warns_when_few_negatives_stand_for_many(asah):
    assert "few_negatives" in codes(on_asah(asah, TOOL, prevalence=0.01))
    assert "few_negatives" not in codes(on_asah(asah, TOOL, prevalence=0.3))


def test_warns_when_few_rare_positives_miss_the_top():
    assert "few_positives" in codes(on_scores(TOOL, range(0, 2000, 100), range(2000)))
    assert "few_positives" not in codes(on_scores(TOOL, range(1990, 2010), range(2000)))


def test_the_area_under_the_drawn_steps_is_the_average_precision(asah):
    report = on_asah(asah, TOOL, prevalence=0.2)
    chart = next(card for card in report.cards if card.kind == "chart")
    line = pd.DataFrame(chart.spec()["layer"][1]["data"]["values"])
    area = (line["x"].diff() * line["y"]).sum()
    assert area == pytest.approx(report.values.average_precision.estimate, abs=1e-4)
