import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rocwise import InputError
from rocwise.display import images
from tests.analyses.calling import codes, on_asah, on_scores, tripled

TOOL = "evaluate_cutoff"
WITNESS = json.loads((Path(__file__).parents[1] / "reference" / f"{TOOL}.json").read_text())
LEVELS = ["none", "mild", "moderate", "severe", "grave"]
PAIR = {"scores": ["s100b", "ndka"]}
DESIGNS = {
    "one": ({"score": "s100b"}, {"cutoff": 0.2}),
    "zones": ({"score": "s100b"}, {"rule_out": 0.1, "rule_in": 0.4}),
    "zones_at_prevalence": (
        {"score": "s100b"},
        {"rule_out": 0.1, "rule_in": 0.4, "prevalence": 0.1},
    ),
    "pair": (PAIR, {"cutoffs": [0.2, 11]}),
    "groups": ({"score": "s100b", "group": "gender"}, {"cutoff": 0.2}),
}


def ends(figure):
    return [figure.estimate, figure.low, figure.high]


def graded(asah, **options):
    table = asah.assign(grade=[LEVELS[grade - 1] for grade in asah.wfns])
    return on_asah(table, TOOL, {"score": "grade"}, score_levels=LEVELS, **options)


def by_site(*sites):
    """Each site is its found and its missed positives, beside the same negatives."""
    rows = [
        (site, outcome, score, count)
        for site, (found, missed) in enumerate(sites)
        for outcome, score, count in [("Poor", 1, found), ("Poor", 0, missed), ("Good", 0, 50)]
    ]
    table = pd.DataFrame(rows, columns=["site", "outcome", "test", "n"])
    return on_asah(table, TOOL, {"score": "test", "group": "site", "count": "n"}, cutoff=1).values


@pytest.mark.parametrize("case", WITNESS["points"])
def test_counts_are_procs_and_intervals_are_rs(asah, case):
    point = on_asah(asah, TOOL, cutoff=case["cutoff"], direction=case["direction"]).values.point
    assert point.model_dump(include=set(case["counts"])) == case["counts"]
    for name, figure in case["rates"].items():
        assert ends(getattr(point, name)) == pytest.approx(figure, abs=1e-9)


def test_the_rule_shows_the_callers_own_number(asah):
    report = on_asah(asah, TOOL, cutoff=0.2137, prevalence=0.01)
    assert (report.values.point.cutoff, report.values.point.rule) == (0.2137, "s100b >= 0.2137")
    steps = next(card for card in report.cards if card.kind == "cutoff").steps
    assert steps.rules[steps.start] == "s100b >= 0.2137"
    assert report.values.point.ppv.estimate == pytest.approx(0.0318920576510273)


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("strict", [False, True])
def test_the_printed_rules_give_the_printed_counts(asah, direction, strict):
    pair = dict(
        zip(("rule_out", "rule_in"), (0.1, 0.3)[:: 1 if direction == "higher" else -1], strict=True)
    )
    values = on_asah(asah, TOOL, direction=direction, strict=strict, **pair).values
    counts = [(point.rule, point.tp, point.fp) for point in values.points]
    counts += [(zone.rule, zone.n_positive, zone.n_negative) for zone in values.zones]
    for rule, positives, negatives in counts:
        outcomes = list(asah.query(rule).outcome)
        assert (outcomes.count("Poor"), outcomes.count("Good")) == (positives, negatives)
    assert sum(zone.share.estimate for zone in values.zones) == pytest.approx(1)


def test_scores_equal_to_the_cutoff_are_pointed_out(asah):
    assert "(9 cases with s100b exactly 0.1)." in on_asah(asah, TOOL, cutoff=0.1).narrative
    assert "strict" not in on_asah(asah, TOOL, cutoff=0.2).narrative


@pytest.mark.parametrize(
    ("options", "rule", "wfns"),
    [
        ({"cutoff": "Severe"}, "grade is severe or higher", [4, 5]),
        ({"cutoff": "grave"}, "grade is grave", [5]),
        ({"cutoff": "mild", "strict": True}, "grade is higher than mild", [3, 4, 5]),
        ({"cutoff": "mild", "direction": "lower"}, "grade is mild or lower", [1, 2]),
    ],
)
def test_a_cutoff_can_be_a_level(asah, options, rule, wfns):
    point = graded(asah, **options).values.point
    assert (point.rule, point.cutoff) == (rule, None)
    assert point.tp + point.fp == asah.wfns.isin(wfns).sum()


def test_an_unknown_level_is_refused_with_the_known_ones(asah):
    with pytest.raises(InputError, match=r'`cutoff` names "3".*"moderate"'):
        graded(asah, cutoff=3)


@pytest.mark.parametrize(
    ("prevalence", "tested"), [(0.37, 1000), (0.002, 10_000), (0.99999, 10**6)]
)
def test_expected_counts_add_up(asah, prevalence, tested):
    counts = on_asah(asah, TOOL, cutoff=0.2, prevalence=prevalence).values.in_practice[0].expected
    assert counts.tp + counts.fn + counts.fp + counts.tn == counts.tested == tested
    assert counts.tp == pytest.approx(tested * prevalence * 26 / 41, abs=0.5)
    assert counts.fp == pytest.approx(tested * (1 - prevalence) * 14 / 72, abs=0.5)


def test_predictive_values_follow_bayes_rule(asah):
    values = on_asah(asah, TOOL, cutoff=0.2, prevalence=0.03).values
    rows = {row.prevalence: row for row in values.in_practice[0].by_prevalence}
    assert rows[0.03].ppv == values.point.ppv
    for prevalence, row in rows.items():
        cleared, missed = (1 - prevalence) * 58 / 72, prevalence * 15 / 41
        assert row.npv.estimate == pytest.approx(cleared / (cleared + missed))


def test_a_zone_has_its_own_likelihood_ratio_and_risk(asah):
    grey = on_asah(asah, TOOL, rule_out=0.08, rule_in=0.5, prevalence=0.1).values.zones[1]
    ratio = stats.contingency.relative_risk(25, 41, 54, 72)
    assert ends(grey.likelihood_ratio) == pytest.approx(
        [ratio.relative_risk, *ratio.confidence_interval()]
    )
    assert grey.share.estimate == pytest.approx(0.1 * 25 / 41 + 0.9 * 54 / 72)
    assert grey.risk.estimate == pytest.approx(0.1 * 25 / 41 / grey.share.estimate)


def test_an_empty_grey_zone_has_no_risk(asah):
    grey = on_asah(asah, TOOL, rule_out=0.201, rule_in=0.202).values.zones[1]
    assert (grey.share.estimate, grey.risk.estimate) == (0, None)
    assert grey.share.high > 0


def test_two_tests_are_compared_as_in_r(asah):
    report = on_asah(asah, TOOL, PAIR, cutoffs=[0.2, 11], conventional=True)
    for name, expected in WITNESS["paired"].items():
        rate = report.values.paired[name]
        assert ends(rate.difference) == pytest.approx(expected["difference"], abs=1e-7)
        assert rate.p_value == pytest.approx(expected["p_value"])
    assert "s100b has the higher specificity (p < 0.001)" in report.narrative
    assert "no clear difference in sensitivity" in report.narrative


def test_each_test_has_its_own_direction(asah):
    mirrored = asah.assign(ndka=-asah.ndka)
    one = on_asah(mirrored, TOOL, PAIR, cutoffs=[0.2, -11], directions=["higher", "lower"]).values
    assert one.second_point.rule == "ndka <= -11"
    assert one.paired == on_asah(asah, TOOL, PAIR, cutoffs=[0.2, 11]).values.paired


def test_tests_that_always_agree_still_have_an_open_interval(asah):
    values = on_asah(asah.assign(ndka=asah.s100b), TOOL, PAIR, cutoffs=[0.2, 0.2]).values
    rate, square = values.paired["sensitivity"], stats.chi2.ppf(0.95, 1)
    reach = square / (41 + square)
    assert ends(rate.difference) == pytest.approx([0, -reach, reach])
    assert rate.p_value == 1


def test_subgroups_are_compared_as_in_r(asah):
    values = on_asah(asah, TOOL, {"score": "ndka", "group": "gender"}, cutoff=11).values
    for name, expected in WITNESS["by_gender"].items():
        assert values.heterogeneity[name].model_dump() == pytest.approx(expected | {"df": 1})
    men = on_asah(asah[asah.gender == "Male"], TOOL, {"score": "ndka"}, cutoff=11).values.point
    assert values.subgroups[1].sensitivity == men.sensitivity


def test_one_miss_is_no_evidence_that_subgroups_differ():
    # The chi-squared distribution gives 0.002. The miss falls in the small site once in 11.
    test = by_site((19, 1), (200, 0)).heterogeneity["sensitivity"]
    assert test.p_value == pytest.approx(1 / 11, abs=0.01)


def test_subgroups_of_billions_can_be_shuffled():
    test = by_site((10**9, 1), (10**10, 0)).heterogeneity["sensitivity"]
    assert test.p_value == pytest.approx(1 / 11, abs=0.01)


def test_a_subgroup_keeps_the_rate_of_the_class_that_it_has():
    values = by_site((0, 0), (1, 0), (30, 10))
    lacking, single, _ = values.subgroups
    assert (lacking.sensitivity.estimate, lacking.specificity.estimate) == (None, 1)
    assert ends(single.sensitivity) == [1, None, None]
    assert values.heterogeneity["sensitivity"] is None


@pytest.mark.parametrize(("cutoff", "opening"), [(200, "No case"), (0.0002, "Every case")])
def test_a_cutoff_in_other_units_is_questioned_first(asah, cutoff, opening):
    report = on_asah(asah, TOOL, cutoff=cutoff)
    assert codes(report) == {"cutoff_out_of_range"}
    assert report.narrative.startswith(opening)
    assert "from 0.03 to 2.07" in report.narrative


@pytest.mark.parametrize(
    ("floor", "ceiling", "options", "flagged"),
    [
        ("<5", ">50", {"cutoff": 4}, None),
        ("<5", ">50", {"cutoff": 5}, 4),
        ("<=5", ">50", {"cutoff": 5}, None),
        ("≤5", ">50", {"cutoff": 5, "strict": True}, 3),
        ("<5", ">50", {"cutoff": 50, "strict": True}, 1),
        ("<5", ">=50", {"cutoff": 50, "strict": True}, None),
        ("<5", ">=50", {"cutoff": 50}, 1),
        ("<5", ">50", {"cutoff": 51}, None),
        ("<5", ">50", {"cutoff": 4, "direction": "lower"}, None),
        ("<5", ">50", {"cutoff": 5, "direction": "lower", "strict": True}, 1),
        ("<5", ">50", {"cutoff": 50, "direction": "lower"}, 4),
        ("<5", ">=50", {"cutoff": 50, "direction": "lower"}, None),
    ],
)
def test_a_cutoff_applies_only_where_censored_results_have_a_side(floor, ceiling, options, flagged):
    scores = ["20", ceiling], [floor, "5", "9"]
    if flagged is None:
        with pytest.raises(InputError, match="may lie on either side of the `cutoff`"):
            on_scores(TOOL, *scores, **options)
    else:
        point = on_scores(TOOL, *scores, **options).values.point
        assert point.tp + point.fp == flagged


def test_two_clusters_that_move_together_leave_a_ratio_open():
    flags = [1, 1, 1, 0] * 2 + [1, 0, 0, 0] * 2
    outcomes = (["Poor"] * 4 + ["Good"] * 4) * 2
    table = pd.DataFrame({"outcome": outcomes, "test": flags, "id": [1] * 8 + [2] * 8})
    ratio = on_asah(
        table, TOOL, {"score": "test", "cluster": "id"}, cutoff=1
    ).values.point.lr_positive
    assert ratio.low < 0.5 < 2 < ratio.high


def test_a_yes_no_test_earns_no_warning():
    assert not on_scores(TOOL, [1] * 15 + [0] * 5, [0] * 18 + [1] * 2, cutoff=1).warnings


def test_a_backwards_or_useless_rule_is_called_so(asah):
    backwards = on_asah(asah, TOOL, cutoff=0.2, direction="lower").narrative
    assert backwards.startswith("With lower values taken as positive")
    useless = on_asah(asah, TOOL, {"score": "ndka"}, cutoff=8).narrative
    assert "do not show that this beats flagging cases at random" in useless


@pytest.mark.parametrize("design", DESIGNS)
def test_counts_and_row_order_change_nothing(asah, design):
    mapping, options = DESIGNS[design]
    counted = asah.assign(n=np.arange(len(asah)) % 3 + 1, id=np.arange(len(asah)) // 2)
    repeated = counted.loc[counted.index.repeat(counted.n)].sample(frac=1, random_state=0)
    for roles in mapping, mapping | {"cluster": "id"}:
        one = on_asah(counted, TOOL, roles | {"count": "n"}, **options)
        assert (
            one.values.model_dump() == on_asah(repeated, TOOL, roles, **options).values.model_dump()
        )


@pytest.mark.parametrize("design", DESIGNS)
def test_copies_within_a_cluster_narrow_no_interval(asah, design):
    def widths(values):
        figures = [values.point.sensitivity, values.in_practice[0].by_prevalence[2].ppv]
        figures += [each for zone in values.zones for each in (zone.share, zone.risk)]
        figures += [rate.difference for rate in values.paired.values()]
        figures += [row.specificity for row in values.subgroups]
        return [figure.high - figure.low for figure in figures]

    mapping, options = DESIGNS[design]
    plain = on_asah(asah, TOOL, mapping, **options).values
    clustered = on_asah(tripled(asah), TOOL, mapping | {"cluster": "id"}, **options).values
    assert widths(clustered) == pytest.approx(widths(plain), rel=0.12)
    for name, test in (plain.paired | plain.heterogeneity).items():
        assert (clustered.paired | clustered.heterogeneity)[name].p_value >= 0.9 * test.p_value


@pytest.mark.parametrize("design", DESIGNS)
def test_one_positive_gives_no_interval(asah, design):
    mapping, options = DESIGNS[design]
    table = pd.concat([asah[asah.outcome == "Good"], asah[asah.outcome == "Poor"].head(1)])
    values = on_asah(table, TOOL, mapping, **options).values.model_dump(exclude={"subgroups"})
    assert '"low": 0' not in json.dumps(values)
    assert '"low": -' not in json.dumps(values)


@pytest.mark.parametrize("design", DESIGNS)
def test_every_chart_can_be_drawn(asah, design):
    mapping, options = DESIGNS[design]
    cards = on_asah(asah, TOOL, mapping, **options).cards
    drawings = [images.svg(card.vega_lite) for card in cards if card.kind == "chart"]
    assert "s100b ≥ 0." in drawings[0]
    assert ("Female" in drawings[-1]) == (design == "groups")


@pytest.mark.parametrize(
    ("mapping", "options", "message"),
    [
        (None, {}, "Give just one of"),
        (None, {"cutoff": 1, "cutoffs": [1]}, "Give just one of"),
        (None, {"rule_out": 0.1}, "go together"),
        (None, {"rule_out": 0.5, "rule_in": 0.1}, "`rule_in` must be higher"),
        (None, {"cutoff": ">0.2"}, "plain, finite number"),
        (None, {"cutoff": "nan"}, "plain, finite number"),
        (PAIR, {"cutoff": 0.2}, "one entry for each score: 2"),
        (PAIR | {"group": "gender"}, {"cutoffs": [1, 1]}, "`group` goes with one score"),
        (None, {"cutoffs": [0.2, 0.5, 0.2]}, "names one twice"),
    ],
)
def test_refusals_name_the_argument(asah, mapping, options, message):
    with pytest.raises(InputError, match=message):
        on_asah(asah, TOOL, mapping, **options)
