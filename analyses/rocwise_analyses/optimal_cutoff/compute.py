"""Chooses the cutoff, and finds how firm the choice is."""

from __future__ import annotations

from fractions import Fraction

from rocwise.plugin import Cohort, Estimate, Notice, wording
from rocwise_analyses import stats
from rocwise_analyses.common import choosing, points, samples, subgroups, targets
from rocwise_analyses.common.choosing import CutoffOptions
from rocwise_analyses.common.subgroups import JointTest
from rocwise_analyses.common.trace import Trace
from rocwise_analyses.optimal_cutoff.result import (
    CostRow,
    NearOptimal,
    OptimalCutoff,
    SubgroupCutoff,
)

# Ties can number half the rows. Past this many, only the saved table lists them.
MOST_POINTS = 100


def compute(cohort: Cohort, options: CutoffOptions) -> OptimalCutoff:
    sample = samples.sample_of(cohort)
    trace = Trace.of(sample, cohort.context.score)
    best = choosing.best_points(trace, options)
    chosen = int(best[0])
    optima = [
        points.point_at(sample, point, trace.cut(point), options.prevalence, options.confidence)
        for point in best[:MOST_POINTS].tolist()
    ]
    groups = samples.groups_of(cohort, sample)
    with samples.resampling(options) as plan:
        reruns, *by_group = stats.selection.rerun_each(
            [sample, *groups.values()], options.objective(), plan
        )
        under_target = targets.measure(sample, trace, chosen, reruns, options, plan)
    variation = choosing.variation(sample, trace, chosen, reruns, options)
    rows = [
        _subgroup(name, group, group_reruns, trace, chosen, options)
        for (name, group), group_reruns in zip(groups.items(), by_group, strict=True)
    ]
    test = None
    if subgroups.are_independent(cohort, sample):
        tables = [
            stats.rates.table_at(each, _point_of(each, trace, chosen)) for each in groups.values()
        ]
        test = stats.homogeneity.of_flagged_shares(tables, options.conventional)
    auc, cautions = choosing.screen(sample, trace, options, cohort.context)
    youden_ratio = _youden_ratio(trace, options.prevalence)
    return OptimalCutoff(
        **under_target,
        criterion=options.criterion,
        confidence=options.confidence,
        prevalence=options.prevalence,
        optima=optima,
        n_optima=len(best),
        f1=stats.optima.merit_at(trace.curve, stats.criteria.f1(options.prevalence), chosen),
        cost_saved=_cost_saved(trace, chosen, options),
        near_optimal=_near_optimal(trace, chosen, options),
        cutoff_interval=variation.interval,
        cutoff_interval_rules=variation.rules,
        unreachable_share=reruns.unreachable_share if reruns else 0,
        auc=auc,
        youden_cost_ratio=float(youden_ratio),
        cost_table=[_cost_row(trace, ratio, options) for ratio in _ratios(youden_ratio, options)],
        subgroups=rows,
        n_subgroups=len(rows),
        heterogeneity=JointTest.of(test),
        options=options,
        trace=trace,
        best=best,
        drawn_interval=variation.drawn,
        warnings=[
            *cautions,
            *targets.cautions(under_target, cohort.context),
            *_ties([point.rule for point in optima], len(best)),
            *choosing.unreachable(reruns),
            *subgroups.cautions(cohort, sample, rows),
        ],
    )


def _near_optimal(trace: Trace, chosen: int, options: CutoffOptions) -> NearOptimal | None:
    if options.target is not None:
        return None
    near = stats.optima.near_points(trace.curve, options.objective(), chosen)
    ends = int(near[-1]), int(near[0])
    loosest, strictest = (trace.cut(point) for point in ends)
    low, high = (loosest.cutoff, strictest.cutoff)[:: trace.scale.sign]
    rules = [loosest.rule, strictest.rule]
    return NearOptimal(count=len(near), low=low, high=high, rules=rules, points=ends)


def _cost_saved(trace: Trace, chosen: int, options: CutoffOptions) -> float | None:
    if options.criterion not in {"cost", "accuracy"}:
        return None
    curve = trace.curve
    own, *trivial = (
        1 - stats.optima.merit_at(curve, options.objective(), point)
        for point in (chosen, 0, curve.last)
    )
    return 1 - own / min(trivial) if min(trivial) else None


def _youden_ratio(trace: Trace, prevalence: float | None) -> Fraction:
    if prevalence is None:
        return Fraction(trace.curve.negatives, trace.curve.positives)
    return 1 / stats.arrays.meant(prevalence) - 1


def _ratios(youden: Fraction, options: CutoffOptions) -> list[Fraction]:
    """1 to 10, the caller's and Youden's, and the powers of ten on the way to those."""
    named = [Fraction(1), youden, stats.arrays.meant(options.cost_ratio or 1)]
    powers = [Fraction(10) ** power for power in range(-4, 5)]
    between = [ratio for ratio in powers if min(named) < ratio < max(named)]
    return sorted({*map(Fraction, range(1, 11)), *named, *between})


def _cost_row(trace: Trace, ratio: Fraction, options: CutoffOptions) -> CostRow:
    best = stats.optima.best_points(trace.curve, stats.criteria.cost(ratio, options.prevalence))
    point = int(best[0])
    cut = trace.cut(point)
    return CostRow(
        cost_ratio=float(ratio),
        cutoff=cut.cutoff,
        rule=cut.rule,
        tp=int(trace.curve.tp[point]),
        fp=int(trace.curve.fp[point]),
        n_optima=len(best),
    )


def _subgroup(
    name: str,
    group: stats.sample.Sample,
    reruns: stats.selection.Reruns | None,
    whole: Trace,
    chosen: int,
    options: CutoffOptions,
) -> SubgroupCutoff:
    curve, (positives, negatives) = group.curve, group.cases
    shared = _point_of(group, whole, chosen)
    undefined = Estimate(estimate=None)
    rule, variation = None, choosing.Variation(undefined, [], undefined)
    if all(group.cases) and len(best := stats.optima.best_points(curve, options.objective())):
        trace, own = Trace.of(group, whole.scale), int(best[0])
        rule = trace.cut(own).rule
        variation = choosing.variation(group, trace, own, reruns, options)
    return SubgroupCutoff(
        name=name,
        n_positive=positives,
        n_negative=negatives,
        rule=rule,
        cutoff_interval=variation.interval,
        sensitivity_at_overall=int(curve.tp[shared]) / positives if positives else None,
        specificity_at_overall=1 - int(curve.fp[shared]) / negatives if negatives else None,
        interval_rules=variation.rules,
        drawn=variation.drawn,
    )


def _point_of(group: stats.sample.Sample, whole: Trace, chosen: int) -> int:
    """Where the rule for all rows lies on a subgroup's curve."""
    return int(group.curve.points_of(whole.curve.values[chosen - 1])) if chosen else 0


def _ties(rules: list[str], total: int) -> list[Notice]:
    if total == 1:
        return []
    named = rules if total <= 5 else [*rules[:4], f"{total - 4:,} more"]
    message = (
        f"{total:,} rules tie exactly: {wording.listing(named)}. The first is the most sensitive; "
        "choose among them by which error matters more."
    )
    return [Notice(code="tied_optima", message=message)]
