"""With `group`, each row is what a call on that subgroup alone gives."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import rocwise
from tests.contract import examples
from tests.contract.examples import leaves

TABLE = examples.table(rows=600)
SITES = ["north", "south", "west"]


def values(tool, data=TABLE, roles=None, **options):
    call = tool, {"score": "a"} | (roles or {}), options
    return rocwise.run(tool, **examples.arguments(call, data)).values


@pytest.mark.parametrize("roles", [{}, {"cluster": "subject"}])
@pytest.mark.parametrize(
    ("tool", "options", "figures"),
    [
        ("precision_recall", {}, ["average_precision", "baseline", "auc"]),
        ("precision_recall", {"prevalence": 0.05}, ["average_precision", "baseline"]),
        ("calibration", {}, ["observed_over_expected", "intercept", "slope", "brier"]),
        ("multiclass_auc", {"class_order": [0, 1, 2]}, ["auc", "n_cases"]),
    ],
)
def test_a_row_holds_the_figures_of_its_subgroup(tool, options, figures, roles):
    rows = values(tool, roles={"group": "site"} | roles, **options).subgroups
    for row, site in zip(rows, SITES, strict=True):
        alone = values(tool, TABLE[TABLE.site == site], roles, **options)
        assert [getattr(row, name) for name in figures] == [getattr(alone, n) for n in figures]


def test_a_row_holds_the_net_benefit_of_its_subgroup():
    found = values("decision_curve", roles={"group": "site"}, thresholds=[0.1, 0.3])
    for row, site in zip(found.subgroups, SITES, strict=True):
        alone = values("decision_curve", TABLE[TABLE.site == site], thresholds=[0.1, 0.3])
        assert row.by_threshold == [alone.curves[0].net_benefit]
        assert (row.net_benefit[0], row.treat_all) == (row.by_threshold[0][1], alone.treat_all[1])


def test_resampled_rows_agree_with_their_subgroups_up_to_the_draws():
    areas, rules = (
        values(tool, roles={"group": "site"}).subgroups
        for tool in ("partial_auc", "optimism_correct")
    )
    for area, rule, site in zip(areas, rules, SITES, strict=True):
        alone = values("partial_auc", TABLE[TABLE.site == site])
        assert area.standardized.model_dump() == pytest.approx(
            alone.standardized.model_dump(), abs=0.01
        )
        assert area.area.estimate == alone.area.estimate
        alone = values("optimism_correct", TABLE[TABLE.site == site])
        assert rule.rule == alone.rule
        found, expected = (leaves(each.youden_j.model_dump()) for each in (rule, alone))
        assert found == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize(
    ("tool", "options"),
    [
        *((tool, {}) for tool in ("partial_auc", "optimism_correct", "precision_recall")),
        *((tool, {}) for tool in ("calibration", "decision_curve")),
        ("multiclass_auc", {"class_order": [0, 1, 2]}),
    ],
)
def test_group_adds_rows_changes_no_overall_figure_and_bears_odd_subgroups(tool, options):
    table = TABLE.copy()
    table.loc[table.index[table.grade == 0][:8], "site"] = "well"
    table.loc[table.index[table.grade == 2][:8], ["site", "a"]] = ["sure", 1.0]
    table.loc[table.index[-5:], "site"] = None
    plain = values(tool, table, **options).model_dump()
    grouped = values(tool, table, {"group": "site"}, **options)
    assert "subgroups" not in plain
    assert plain.items() <= grouped.model_dump().items()
    assert [row.name for row in grouped.subgroups] == ["north", "south", "sure", "well", "west"]
    assert "undefined_subgroup" in [notice.code for notice in grouped.warnings]


def test_calibration_is_compared_by_raos_score_test():
    rng = np.random.default_rng(3)
    log_odds, site = rng.normal(size=900), np.arange(900) % 3
    ill = rng.random(900) < special.expit(0.7 * log_odds + 0.3 * site)
    table = pd.DataFrame({"ill": ill, "a": special.expit(log_odds), "site": site})
    reduced, coefficients = np.c_[np.ones(900), log_odds], np.zeros(2)
    for _ in range(20):
        risk = special.expit(reduced @ coefficients)
        information = reduced.T * (risk * (1 - risk)) @ reduced
        coefficients += np.linalg.solve(information, reduced.T @ (ill - risk))
    full = np.c_[reduced, site == 1, site == 2]
    score = full.T @ (ill - risk)
    statistic = score @ np.linalg.solve(full.T * (risk * (1 - risk)) @ full, score)

    test = values("calibration", table, {"group": "site"}).heterogeneity
    assert (test.statistic, test.df) == (pytest.approx(statistic), 2)
    assert test.p_value == pytest.approx(stats.chi2.sf(statistic, 2))
    # Each row four times over, as one cluster, tells no more.
    repeated = pd.concat([table.assign(subject=table.index)] * 4)
    clustered = values("calibration", repeated, {"group": "site", "cluster": "subject"})
    assert clustered.heterogeneity.statistic == pytest.approx(statistic, rel=0.01)


def test_a_row_with_no_group_is_dropped_only_where_groups_are_compared():
    table = TABLE.assign(site=TABLE.site.mask(TABLE.index < 7))
    for scores, dropped in ((["a"], {"missing site": 7}), (["a", "b"], {})):
        roles = {"actual": "ill", "scores": scores, "group": "site"}
        assert (
            rocwise.run("compare_rocs", data=table, column_mapping=roles).data.rows_dropped
            == dropped
        )
