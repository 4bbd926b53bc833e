"""Past the row limit: exact counts at every rule, and a bound that holds."""

from contextlib import closing

import pytest

from rocwise.plugin import wording
from rocwise.sources.databases.engines import engine_for
from tests.databases.tables import TABLES

MANY = TABLES["many"].to_pandas()
LIMIT = 4_000


@pytest.fixture
def both(lab):
    """The report on bins, and the exact one."""
    return lambda tool, **given: (
        lab.limited(database_rows=LIMIT).call(tool, data, actual="y", **given)
        for data in ("lab:many", "many.parquet")
    )


def counts_under(rule):
    flagged = MANY.query(rule).y
    return flagged.sum(), (1 - flagged).sum()


@pytest.mark.parametrize(
    "score", ["plain", "reversed", "gappy", "skewed", "offset", "saturated", "tied"]
)
def test_the_bound_is_small_and_holds_and_each_rule_gives_its_counts(both, score):
    direction = "lower" if score == "reversed" else "higher"
    binned, exact = both("roc_curve", score=score, direction=direction)
    bound = binned.data.bins.auc_error_bound
    assert abs(binned.values.auc.estimate - exact.values.auc.estimate) <= bound
    assert bound < (5e-3 if score == "skewed" else 1e-3)
    assert binned.data.model_dump(exclude={"source", "bins"}) == exact.data.model_dump(
        exclude={"source", "bins"}
    )
    assert f"no AUC by more than {wording.at_most(bound)}." in binned.narrative
    assert binned.warnings[0].code == "scores_binned"

    point, sign = binned.values.youden, ">=" if direction == "higher" else "<="
    assert point.youden_j == pytest.approx(exact.values.youden.youden_j, abs=0.005)
    assert point.cutoff in MANY[score].to_numpy()
    for cutoff in (point.cutoff, point.midpoint, point.recommended):
        assert counts_under(f"{score} {sign} {cutoff!r}") == (point.tp, point.fp)
    steps = next(card.steps for card in binned.cards if card.kind == "cutoff")
    for rule, *counts in zip(steps.rules, steps.tp, steps.fp, strict=True):
        assert rule.startswith("flag") or counts_under(rule) == tuple(counts)


def test_a_rule_gives_its_counts_in_the_engine_itself(lab):
    given = {"actual": "y", "score": "reversed", "direction": "lower"}
    report = lab.limited(database_rows=LIMIT).call("optimal_cutoff", "lab:many", **given)
    with closing(engine_for(lab.url)(lab.url)) as engine:
        for row in [*report.values.optima, *report.values.cost_table]:
            sql = f"SELECT y FROM many WHERE {row.rule}"
            flagged = engine.fetch(engine.backend.sql(sql, schema={"y": "int64"}))
            assert sorted(flagged["y"].to_pylist()) == [0] * row.fp + [1] * row.tp


@pytest.mark.parametrize(
    "given",
    [
        {"cutoff": 0.5, "count": "n", "filter": [{"column": "site", "op": "=", "value": "A"}]},
        {"cutoff": 0.5, "strict": True, "direction": "lower", "group": "site"},
        {"rule_out": -0.123, "rule_in": MANY.plain.max().item(), "missing_values": [0.25]},
    ],
    ids=str,
)
def test_a_given_cutoff_is_evaluated_exactly(both, given):
    binned, exact = both("evaluate_cutoff", score="gappy", **given)
    assert binned.data.bins
    assert binned.values.model_dump(exclude={"aucs"}) == exact.values.model_dump(exclude={"aucs"})
    assert binned.data.rows_dropped == exact.data.rows_dropped


def test_the_bound_covers_subgroups_and_partial_areas(both):
    binned, exact = both("compare_rocs", score="plain", group="site")
    (ours,), (theirs,) = binned.values.comparisons, exact.values.comparisons
    error = abs(ours.difference.estimate - theirs.difference.estimate)
    assert 0 < error <= 2 * binned.data.bins.auc_error_bound

    binned, exact = both("partial_auc", score="plain")
    error = abs(binned.values.area.estimate - exact.values.area.estimate)
    assert 0 < error <= binned.data.bins.auc_error_bound


@pytest.mark.parametrize(
    ("tool", "given", "reason"),
    [
        ("calibration", {"score": "saturated"}, "no bound"),
        ("decision_curve", {"score": "saturated"}, "no bound"),
        ("precision_recall", {"score": "plain"}, "no bound"),
        ("optimism_correct", {"score": "plain"}, "no bound"),
        ("roc_curve", {"score": "plain", "smooth": "binormal"}, "no bound"),
        ("compare_rocs", {"score": "plain", "group": "site", "measure": "whole_curve"}, "no bound"),
        ("compare_rocs", {"scores": ["plain", "tied"]}, "Paired scores"),
        ("roc_curve", {"score": "plain", "cluster": "subject"}, "each cluster"),
        ("roc_curve", {"score": "plain", "group": "subject"}, "Even without the score"),
        ("roc_curve", {"score": "plain", "weight": "n"}, "`weight`"),
        ("roc_curve", {"score": "plain", "fold": "site"}, "`fold`"),
        ("roc_curve", {"score": "plain", "time": "n", "horizon": 1}, "`time`"),
        ("roc_curve", {"score": "written"}, "its type"),
        (
            "roc_curve",
            {"score": "plain", "filter": [{"column": "written", "op": "present"}]},
            "fewer labels",
        ),
    ],
)
def test_what_has_no_bound_is_refused(lab, tool, given, reason):
    message = lab.limited(database_rows=LIMIT).refusal(tool, "lab:many", actual="y", **given)
    assert reason in message
    assert "ROCWISE_MAX_DATABASE_ROWS" in message


def test_no_query_brings_back_more_than_the_limit(both, sizes):
    next(both("roc_curve", score="plain"))
    assert 0 < max(sizes) <= LIMIT


def test_a_bound_is_rounded_up():
    assert [*map(wording.at_most, [1.201e-6, 0.5, 0.0])] == ["0.0000013", "0.5", "0"]
