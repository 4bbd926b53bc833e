"""Weights, readers, folds and centres, against survey, metafor and cvAUC (reference/designs.R)."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import rocwise
from tests.analyses.calling import codes

REFERENCE = Path(__file__).parents[1] / "reference"
FROM_R = json.loads((REFERENCE / "designs.json").read_text())
STUDY = pd.read_csv(REFERENCE / "follow_up.csv")
STUDY = pd.DataFrame(
    {
        "ill": (STUDY.status == 1) * 1,
        "risk": STUDY.risk,
        "other": STUDY.other,
        "who": STUDY.subject,
        "w": 1 + STUDY.subject % 7 + 3 * (STUDY.other > 0),
        "layer": STUDY.subject % 4,
        "centre": STUDY.subject % 6,
    }
)
DESIGNS = {
    "weights": {"weight": "w"},
    "strata": {"weight": "w", "stratum": "layer"},
    "survey": {"weight": "w", "stratum": "layer", "cluster": "who"},
}
READERS = {"score": "rating", "group": "way", "reader": "reader", "cluster": "case"}


def run(tool, roles, data=STUDY, **options):
    mapping = {"actual": "ill"} | ({} if "scores" in roles else {"score": "risk"}) | roles
    return rocwise.run(tool, data=data, column_mapping=mapping, **options)


def ends(figure):
    return [figure.estimate, figure.low, figure.high]


def wins(rows, score="risk"):
    own, others = (rows[score][rows.ill == side].to_numpy() for side in (1, 0))
    return (np.sign(own[:, None] - others) + 1) / 2


@pytest.mark.parametrize("design", DESIGNS)
def test_weighted_figures_are_those_of_survey(design):
    expected, roles = FROM_R[design], DESIGNS[design]
    curve = run("roc_curve", roles).values
    assert curve.auc.estimate == pytest.approx(expected["auc"][0], abs=1e-10)
    assert curve.auc_se == pytest.approx(expected["auc"][1], rel=0.02)  # theirs is a jackknife's

    slope = run("calibration", roles, conventional=True).values.slope
    assert slope.estimate == pytest.approx(expected["slope"][0], abs=1e-6)
    # Here clusters may only widen it.
    assert (
        0.98
        < (slope.high - slope.low) / 2 / 1.96 / expected["slope"][1]
        < (1.1 if "cluster" in roles else 1.02)
    )

    found = run("evaluate_cutoff", roles, cutoff=0.5).values.point.sensitivity
    share, error = expected["sensitivity"]
    assert found.estimate == pytest.approx(share, abs=1e-10)
    assert (found.high - found.low) / 2 / 1.96 == pytest.approx(error, rel=0.05)


def test_weights_are_not_counts():
    heavy = STUDY.assign(w=STUDY.w * 1000)
    as_counts, as_weights = (run("roc_curve", {role: "w"}, heavy) for role in ("count", "weight"))
    assert as_weights.values.auc.estimate == pytest.approx(as_counts.values.auc.estimate)
    assert as_weights.values.auc_se > 50 * as_counts.values.auc_se
    assert as_weights.data.n_positive == STUDY.ill.sum()


@pytest.mark.parametrize("weight", [-1, np.inf])
def test_an_impossible_weight_is_refused(weight):
    with pytest.raises(rocwise.InputError, match="`w`"):
        run("roc_curve", {"weight": "w"}, STUDY.assign(w=[weight, *STUDY.w[1:]]), keep_values=[-1])


def test_clusters_that_are_numbered_afresh_in_each_stratum_are_told_apart():
    renumbered = STUDY.assign(who=STUDY.who // 4)
    one, other = (run("roc_curve", DESIGNS["survey"], each).values for each in (STUDY, renumbered))
    assert one.auc_se == pytest.approx(other.auc_se)


def test_one_heavy_case_does_not_refute_the_risks_or_part_the_groups():
    rng = np.random.default_rng(0)
    risk = rng.uniform(0.05, 0.3, 200)
    table = pd.DataFrame(
        {"ill": (rng.random(200) < risk) * 1, "risk": risk, "w": 1, "centre": np.arange(200) % 8}
    )
    table.loc[0, ["ill", "w"]] = 1, 25
    values = run("calibration", {"weight": "w", "group": "centre"}, table).values
    assert min(values.test.p_value, values.heterogeneity.p_value) > 0.05


def test_a_group_whose_misses_are_light_counts_as_its_weights_imply():
    cells = {("a", 1, 9): 10, ("a", 0, 1): 2, ("b", 1, 9): 6, ("b", 0, 9): 4}
    table = pd.DataFrame(
        [cell for cell, n in cells.items() for _ in range(n)], columns=["centre", "risk", "w"]
    )
    report = run(
        "evaluate_cutoff",
        {"weight": "w", "group": "centre"},
        table.assign(ill=1),
        cutoff=1,
        conventional=True,
    )
    shares, masses, squares = (
        np.array([90 / 92, 0.6]),
        np.array([92, 90]),
        np.array([[810, 2], [486, 324]]),
    )
    effects = (squares[:, 0] * (1 - shares) ** 2 + squares[:, 1] * shares**2) / (
        masses * shares * (1 - shares)
    )
    typical, spreads = squares.sum(axis=1) / masses, masses * shares * (1 - shares)
    sizes = masses / np.maximum(effects, typical * (spreads @ effects) / (spreads @ typical))
    expected = stats.chi2_contingency([sizes * shares, sizes * (1 - shares)], correction=False)
    assert report.values.heterogeneity["sensitivity"].statistic == pytest.approx(expected.statistic)


def readings(seed=0, readers=4, cases=40):
    rng = np.random.default_rng(seed)
    way, reader, case = np.indices((2, readers, cases)).reshape(3, -1)
    shared = rng.normal(size=(2, cases))[way, case] + rng.normal(size=cases)[case]
    rating = (shared + rng.normal(size=len(way)) + case % 2 * (1.5 + way + reader / 4)).round()
    return pd.DataFrame(
        {"ill": case % 2, "rating": rating, "way": way, "reader": reader, "case": case}
    )


def obuchowski_rockette(table):
    """The difference of two modalities, its variance and its df, from the published formulas."""
    pairs = [wins(rows, "rating") for _, rows in table.groupby(["way", "reader"])]
    aucs, readers = np.reshape([each.mean() for each in pairs], (2, -1)), len(pairs) // 2
    matrix = sum(
        np.cov([each.mean(axis=axis) for each in pairs]) / pairs[0].shape[1 - axis]
        for axis in (0, 1)
    ).reshape(2, readers, 2, readers)
    others = ~np.eye(readers, dtype=bool)
    cov2 = (matrix[0, :, 0][others].mean() + matrix[1, :, 1][others].mean()) / 2
    cov3 = matrix[0, :, 1][others].mean()
    interaction = np.var(aucs[0] - aucs[1], ddof=1) / 2
    error = interaction + readers * max(cov2 - cov3, 0)
    return (
        np.mean(aucs[0] - aucs[1]),
        2 * error / readers,
        (readers - 1) * (error / interaction) ** 2,
    )


@pytest.mark.parametrize("seed", range(3))
def test_readers_are_compared_by_obuchowski_and_rockette(seed):
    table = readings(seed)
    gap, variance, df = obuchowski_rockette(table)
    (found,) = run("compare_rocs", READERS, table).values.comparisons
    assert found.difference.estimate == pytest.approx(gap)
    assert found.p_value == pytest.approx(2 * stats.t.sf(abs(gap) / variance**0.5, df))
    assert found.difference.high == pytest.approx(gap + stats.t.ppf(0.975, df) * variance**0.5)


def test_each_reader_has_a_curve_and_a_margin_is_tested():
    table = readings()
    values = run("compare_rocs", READERS, table, margin=0.15, reference="0").values
    first = table[(table.reader == 0) & (table.way == 0)]
    assert values.replicates.each[0].values[0] == pytest.approx(wins(first, "rating").mean())
    assert values.comparisons[0].non_inferior


def test_a_missing_reading_is_left_out_and_a_missing_modality_is_refused_by_name():
    table = readings()
    thinned = table.drop(index=[3, 50, 200])
    aucs = thinned.groupby(["way", "reader"])[[*thinned]].apply(
        lambda rows: wins(rows, "rating").mean()
    )
    (found,) = run("compare_rocs", READERS, thinned).values.comparisons
    assert found.difference.estimate == pytest.approx(aucs[0].mean() - aucs[1].mean())
    with pytest.raises(rocwise.InputError, match='reader "2" in way "1"'):
        run("compare_rocs", READERS, table[(table.reader != 2) | (table.way == 0)])


def test_one_run_of_folds_has_the_mean_of_cvauc_and_ledells_variance():
    values = run("roc_curve", {"fold": "centre"}, conventional=True).values
    folds = [wins(rows) for _, rows in STUDY.groupby("centre")]
    variances = [
        sum(each.mean(axis).var(ddof=1) / each.shape[1 - axis] for axis in (0, 1)) for each in folds
    ]
    assert values.auc.estimate == pytest.approx(FROM_R["folds"], abs=1e-10)
    assert values.auc_se == pytest.approx(np.sqrt(np.sum(variances)) / 6)
    assert values.replicates.spread == pytest.approx(
        [np.std([each.mean() for each in folds], ddof=1)]
    )


def repeated_folds():
    rng = np.random.default_rng(1)
    runs = [STUDY.assign(repeat=run, fold=rng.permutation(len(STUDY)) % 5) for run in range(4)]
    return pd.concat(runs)[["ill", "risk", "other", "fold", "repeat"]]


def test_repeated_folds_get_the_corrected_t_test():
    table = repeated_folds()
    gaps = table.groupby(["repeat", "fold"])[[*table]].apply(
        lambda rows: wins(rows).mean() - wins(rows, "other").mean()
    )
    statistic = gaps.mean() / np.sqrt(gaps.var() * (1 / 20 + 1 / 4))
    roles = {"scores": ["risk", "other"], "fold": "fold", "repeat": "repeat"}
    (found,) = run("compare_rocs", roles, table, conventional=True).values.comparisons
    assert found.p_value == pytest.approx(2 * stats.t.sf(abs(statistic), 19))


@pytest.mark.parametrize("roles", [{}, {"repeat": "repeat"}])
@pytest.mark.parametrize(("signal", "factor"), [(0, 2), (1, 1)])
def test_the_variance_over_folds_is_doubled_only_near_chance(roles, signal, factor):
    table = repeated_folds().query("repeat < 4" if roles else "repeat == 0")
    table = table.assign(risk=table.index % 11 + 8 * signal * table.ill)
    own, published = (
        run("roc_curve", {"fold": "fold"} | roles, table, conventional=way) for way in (False, True)
    )
    assert own.values.auc_se**2 == pytest.approx(factor * published.values.auc_se**2)
    assert ("near chance" in own.cards[-1].interpretation) == (factor > 1)


def test_a_row_for_each_model_and_case_is_paired():
    wide = STUDY.assign(row=range(len(STUDY)), other=STUDY.other / 7)
    long = wide.melt(["ill", "row"], ["other", "risk"], var_name="model")
    paired = run(
        "compare_rocs", {"score": "value", "group": "model", "cluster": "row"}, long
    ).values
    expected = run("compare_rocs", {"scores": ["other", "risk"]}).values
    assert paired.paired
    assert ends(paired.comparisons[0].difference) == pytest.approx(
        ends(expected.comparisons[0].difference), abs=1e-3
    )


def test_the_adjusted_auc_compares_within_groups_and_leads_when_it_differs():
    confounded = STUDY[(STUDY.ill == STUDY.centre % 2) | (STUDY.who % 5 == 0)]
    confounded = confounded.assign(
        centre=confounded.centre % 2, risk=confounded.risk + confounded.centre % 2
    )
    report = run("roc_curve", {"group": "centre"}, confounded)
    placements = [wins(rows).mean(axis=1) for _, rows in confounded.groupby("centre")]
    assert report.values.adjusted_auc.estimate == pytest.approx(np.concatenate(placements).mean())
    assert f"{report.values.adjusted_auc.estimate:.3f}" in report.narrative
    assert all(f"{row.auc.estimate:.3f}" in report.narrative for row in report.values.subgroups)


def test_centres_are_pooled_as_metafor_does():
    spread = STUDY.assign(risk=STUDY.risk + 0.12 * (STUDY.centre - 3) * STUDY.ill)
    pooled = run("roc_curve", {"group": "centre"}, spread).values.pooled
    assert ends(pooled.auc) == pytest.approx(FROM_R["pooled"]["auc"], abs=1e-5)
    assert ends(pooled.prediction)[1:] == pytest.approx(FROM_R["pooled"]["prediction"], abs=1e-5)


def test_centres_that_look_alike_still_leave_room_for_one_that_differs():
    alike = pd.concat([STUDY.assign(centre=centre) for centre in range(10)])
    own = run("roc_curve", {}).values
    variance = (own.auc_se / own.auc.estimate / (1 - own.auc.estimate)) ** 2
    reach = stats.norm.ppf(0.975) * np.sqrt(variance * (2 * np.sqrt(2 / 10) + 1 / 10))
    found = run("roc_curve", {"group": "centre"}, alike).values.pooled.prediction
    assert special.logit(found.high) - special.logit(found.estimate) == pytest.approx(
        reach, rel=1e-3
    )


def test_calibration_is_pooled_too_and_a_new_centre_has_the_wider_range():
    shifted = STUDY.assign(risk=STUDY.risk * (1 - STUDY.centre / 8))
    report = run("calibration", {"group": "centre"}, shifted)
    ratios = [row.observed_over_expected for row in report.values.subgroups]
    pooled = report.values.pooled["observed_over_expected"]
    assert pooled.mean.estimate == pytest.approx(
        stats.gmean([each.estimate for each in ratios]), rel=0.05
    )
    assert pooled.prediction.low < pooled.mean.low < pooled.mean.high < pooled.prediction.high
    assert "A new centre" in report.narrative


BY_MONTH = STUDY.assign(month="2026-0" + (STUDY.centre + 1).astype(str))


def test_the_trend_of_a_rate_is_cochran_and_armitages():
    trend = run("evaluate_cutoff", {"group": "month"}, BY_MONTH, cutoff=0.5).values.trend
    assert trend["sensitivity"].p_value == pytest.approx(FROM_R["trend"])


def test_months_get_a_trend_and_a_stability_index_and_centres_get_neither():
    table = BY_MONTH.assign(risk=(STUDY.risk + 0.1 * STUDY.centre * STUDY.ill > 0.5) * 1)
    values = run("roc_curve", {"group": "month"}, table).values
    rows = values.subgroups
    sizes = [row.n_positive * row.n_negative / (row.n_positive + row.n_negative) for row in rows]
    slope = np.polyfit(range(6), [row.auc.estimate for row in rows], 1, w=np.sqrt(sizes))[0]
    assert values.trend.slope.estimate == pytest.approx(slope)
    first, *_, last = table.groupby("month").risk.mean()
    psi = (last - first) * np.log(last / first * (1 - first) / (1 - last))
    assert [rows[0].psi, rows[-1].psi] == pytest.approx([0, psi])
    assert run("roc_curve", {"group": "centre"}, table).values.trend is None


@pytest.mark.parametrize(
    ("table", "code", "roles"),
    [
        (
            STUDY.rename(columns={"w": "sample_weight"}),
            "possible_weights",
            {"weight": "sample_weight"},
        ),
        (
            STUDY.rename(columns={"who": "patient_id"}),
            "possible_repeats",
            {"cluster": "patient_id"},
        ),
        (repeated_folds(), "possible_repeats", {"fold": "fold", "repeat": "repeat"}),
        (STUDY[["ill", "risk"]].assign(n=STUDY.w), "possible_counts", {"count": "n"}),
    ],
)
def test_a_design_that_is_left_out_opens_the_answer_and_is_proposed(table, code, roles):
    report = run("roc_curve", {}, table)
    assert code in codes(report)
    assert report.narrative.startswith(report.warnings[0].message)
    sent = json.loads(report.advice[0].split("`column_mapping: ")[1].split("`")[0])
    assert sent == {"actual": "ill", "score": "risk"} | roles
    assert code not in codes(run("roc_curve", roles, table))
    proposed = rocwise.run(
        "describe_data", data=table.rename(columns={"ill": "outcome"})
    ).column_mapping
    assert roles.items() <= proposed.items()


def test_an_ordinary_table_gets_no_such_warning():
    table = STUDY.assign(patient_id=range(len(STUDY)), weight=60 + STUDY.w, height=170)
    assert not [code for code in codes(run("roc_curve", {}, table)) if code.startswith("possible")]


def test_a_typed_table_has_exact_intervals_and_woolfs_odds_ratio():
    counts = {"tp": 26, "fn": 15, "fp": 14, "tn": 58}
    point = rocwise.run("evaluate_cutoff", table=counts, ci_method="exact").values.point
    assert {cell: getattr(point, cell) for cell in counts} == counts
    assert ends(point.sensitivity)[1:] == pytest.approx(FROM_R["exact"])
    assert ends(point.odds_ratio) == pytest.approx(FROM_R["odds_ratio"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"table": {"tp": 1, "fn": 2, "fp": 3}}, "four whole counts"),
        ({"table": {"tp": 0.8, "fn": 0.2, "fp": 0.1, "tn": 0.9}}, "four whole counts"),
        ({"table": {"tp": 0, "fn": 0, "fp": 0, "tn": 0}}, "Every count"),
        ({"table": {"tp": 1, "fn": 2, "fp": 3, "tn": 4}, "cutoff": 1}, "leave out `cutoff`"),
    ],
)
def test_a_typed_table_is_checked(arguments, message):
    with pytest.raises(rocwise.InputError, match=message):
        rocwise.run("evaluate_cutoff", **arguments)


def test_several_cutoffs_give_each_rule_and_the_likelihood_ratio_of_each_range():
    cutoffs = [0.6, 0.2, 0.4]
    values = run("evaluate_cutoff", {}, cutoffs=cutoffs).values
    assert values.points == [
        run("evaluate_cutoff", {}, cutoff=each).values.point for each in cutoffs
    ]
    shares = pd.crosstab(np.digitize(STUDY.risk, sorted(cutoffs)), STUDY.ill, normalize="columns")
    assert [each.likelihood_ratio.estimate for each in values.ranges] == pytest.approx(
        [*shares[1] / shares[0]]
    )


def test_three_tests_are_compared_in_pairs_with_holms_correction():
    table, cutoffs = STUDY, {"risk": 0.5, "other": 0, "w": 6}
    pairs = run(
        "evaluate_cutoff", {"scores": [*cutoffs]}, table, cutoffs=[*cutoffs.values()]
    ).values.pairs
    own = [each for each in pairs if each.rate == "sensitivity"]
    for found, both in zip(own, combinations(cutoffs, 2), strict=True):
        alone = run(
            "evaluate_cutoff", {"scores": [*both]}, cutoffs=[*map(cutoffs.get, both)]
        ).values
        assert (found.first, found.second, found.p_value) == (
            *both,
            alone.paired["sensitivity"].p_value,
        )
    least = min(own, key=lambda each: each.p_value)
    assert least.p_adjusted == pytest.approx(3 * least.p_value)


def test_indeterminate_results_give_a_best_and_a_worst_case():
    table = pd.DataFrame(
        {
            "ill": [1, 1, 1, 0, 0, 0],
            "risk": ["pos", "neg", "unclear"] * 2,
            "n": [30, 10, 10, 5, 75, 20],
        }
    )
    values = run(
        "evaluate_cutoff",
        {"count": "n"},
        table,
        score_levels=["neg", "pos"],
        cutoff="pos",
        indeterminate=["unclear"],
    ).values
    ways = values.point, values.indeterminate.worst, values.indeterminate.best
    assert [each.sensitivity.estimate for each in ways] == pytest.approx(
        [30 / 40, 30 / 50, 40 / 50]
    )
    assert [each.specificity.estimate for each in ways] == pytest.approx(
        [75 / 80, 75 / 100, 95 / 100]
    )
    assert values.indeterminate.share.estimate == pytest.approx(0.2)


def test_groups_get_the_share_flagged_and_ppv_with_their_ratios():
    table = STUDY.assign(centre=STUDY.centre > 1, flagged=STUDY.risk >= 0.5)
    values = run("evaluate_cutoff", {"group": "centre"}, table, cutoff=0.5).values
    small, large = values.subgroups
    shares, ppvs = (
        table.groupby("centre").flagged.mean(),
        table[table.flagged].groupby("centre").ill.mean(),
    )
    assert values.reference == large.name
    assert small.ppv_ratio.estimate == pytest.approx(ppvs[False] / ppvs[True])
    ratio, own, other = shares[False] / shares[True], small.flagged_share, large.flagged_share
    down = np.hypot(np.log(own.estimate / own.low), np.log(other.high / other.estimate))
    up = np.hypot(np.log(own.high / own.estimate), np.log(other.estimate / other.low))
    assert ends(small.flagged_ratio) == pytest.approx(ratio * np.exp([0, -down, up]))


def test_gini_and_ks():
    values = run("roc_curve", {}).values
    assert ends(values.gini) == pytest.approx([2 * each - 1 for each in ends(values.auc)])
    assert values.ks == pytest.approx(
        stats.ks_2samp(*(STUDY.risk[STUDY.ill == side] for side in (0, 1))).statistic
    )


def test_an_operating_point_is_the_rule_that_optimal_cutoff_finds():
    (point,) = run("roc_curve", {}, specificities=[0.9]).values.operating_points
    best = run("optimal_cutoff", {}, criterion="min_specificity", target=0.9).values.optima[0]
    assert (point.rule, point.sensitivity.estimate) == (best.rule, best.sensitivity.estimate)


def test_a_region_of_low_specificity_was_probably_meant_as_false_positive_rates():
    assert "region_may_be_fpr" in codes(run("partial_auc", {}, range_low=0, range_high=0.1))
    assert "region_may_be_fpr" not in codes(run("partial_auc", {}))


def test_average_precisions_are_compared_with_the_jackknife():
    def gap(rows):
        both = (run("precision_recall", {"score": each}, rows).values for each in ("risk", "other"))
        return np.subtract(*(each.average_precision.estimate for each in both))

    (found,) = run(
        "compare_rocs", {"scores": ["risk", "other"]}, measure="average_precision"
    ).values.comparisons
    assert found.difference.estimate == pytest.approx(gap(STUDY))
    rng = np.random.default_rng(0)
    resampled = [
        gap(STUDY.groupby("ill").sample(frac=1, replace=True, random_state=rng)) for _ in range(150)
    ]
    assert (found.difference.high - found.difference.low) / 2 / 1.96 == pytest.approx(
        np.std(resampled), rel=0.2
    )


PRICED = STUDY.assign(
    risk=STUDY.risk + np.arange(len(STUDY)) / 1e6, cost=STUDY.who**2 * (STUDY.centre > 0)
)


def test_gains_follow_the_list_from_the_top():
    gains = run("precision_recall", {"amount": "cost"}, PRICED).values.gains
    ranked = PRICED.sort_values("risk", ascending=False)
    found, amounts = (
        each.to_numpy().reshape(10, -1) for each in (ranked.ill, ranked.ill * ranked.cost)
    )
    assert [each.rate for each in gains] == pytest.approx(found.mean(axis=1))
    assert [each.capture for each in gains] == pytest.approx(
        found.sum(axis=1).cumsum() / found.sum()
    )
    assert [each.amount_capture for each in gains] == pytest.approx(
        amounts.sum(axis=1).cumsum() / amounts.sum()
    )
    assert gains[0].lift == pytest.approx(found[0].mean() / found.mean())


@pytest.mark.parametrize("alarm_cost", [700, 5000, 11_000])
def test_the_cheapest_cutoff_prices_each_miss_at_its_amount(alarm_cost):
    def cost(cutoff):
        flagged = PRICED.risk >= cutoff
        return PRICED.cost[(PRICED.ill == 1) & ~flagged].sum() + alarm_cost * sum(
            flagged & (PRICED.ill == 0)
        )

    blank = PRICED.assign(cost=PRICED.cost.where(PRICED.ill == 1))  # a negative needs none
    values = run(
        "optimal_cutoff", {"amount": "cost"}, blank, criterion="cost", alarm_cost=alarm_cost
    ).values
    best, ill = values.optima[0], PRICED[PRICED.ill == 1]
    assert cost(best.cutoff) == min(map(cost, PRICED.risk))
    assert best.sensitivity.estimate == pytest.approx(np.mean(ill.risk >= best.cutoff))
    assert values.amount_caught == pytest.approx(
        np.average(ill.risk >= best.cutoff, weights=ill.cost)
    )


def test_an_amount_is_never_ignored():
    with pytest.raises(rocwise.InputError, match="alarm_cost"):
        run("optimal_cutoff", {"amount": "cost"}, PRICED)
    with pytest.raises(rocwise.InputError, match="missing or under 0"):
        run(
            "precision_recall",
            {"amount": "cost"},
            PRICED.assign(cost=PRICED.cost.where(PRICED.centre > 0)),
        )


def test_calibration_at_a_prevalence_undoes_the_sampling_of_negatives():
    whole = pd.concat([STUDY, *[STUDY[STUDY.ill == 0]] * 4])
    expected = run("calibration", {}, whole).values
    found = run("calibration", {}, prevalence=whole.ill.mean()).values
    for name in ("observed_over_expected", "intercept", "slope", "brier"):
        assert getattr(found, name).estimate == pytest.approx(getattr(expected, name).estimate)


def test_a_rate_against_a_goal_has_its_power_at_every_larger_size():
    def power(size):
        hits = np.arange(size + 1)
        clears = [
            stats.binomtest(int(each), size).proportion_ci(method="wilson").low > 0.8
            for each in hits
        ]
        return stats.binom.pmf(hits, size, 0.9) @ clears

    values = rocwise.run("sample_size", sensitivity=0.9, sensitivity_goal=0.8).values
    size = values.n_positive
    assert values.power == pytest.approx(power(size))
    assert min(map(power, range(size, size + 8))) >= 0.8 > min(map(power, range(size - 8, size)))


def test_a_study_planned_against_a_null_auc_has_that_power():
    size, rng = (
        rocwise.run("sample_size", auc=0.85, null_auc=0.75).values.n_positive,
        np.random.default_rng(0),
    )
    ill = np.arange(2 * size) % 2
    tables = (
        pd.DataFrame({"ill": ill, "risk": rng.normal(ill * 2**0.5 * stats.norm.ppf(0.85))})
        for _ in range(400)
    )
    assert np.mean(
        [run("roc_curve", {}, each).values.auc.low > 0.75 for each in tables]
    ) == pytest.approx(0.8, abs=0.06)


@pytest.mark.parametrize("against", [{}, {"null_auc": 0.7}, {"other_auc": 0.7, "correlation": 0.5}])
def test_the_detectable_auc_is_the_least_with_the_power(against):
    sizes = {"n_positive": 40, "n_negative": 80} | against
    least = rocwise.run("sample_size", **sizes).values.detectable_auc
    at, under = (
        rocwise.run("sample_size", auc=auc, **sizes).values.power for auc in (least, least - 0.001)
    )
    assert under < 0.8 <= at
