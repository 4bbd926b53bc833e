"""Measures the curve, its best points and its subgroups."""

from __future__ import annotations

from typing import get_args

import numpy as np

from rocwise.plugin import Cohort, Estimate, InputError, finite
from rocwise_analyses import stats
from rocwise_analyses.roc_curve import by_group, over_time, replicated
from rocwise_analyses.roc_curve.options import Options
from rocwise_analyses.roc_curve.result import (
    AtHorizon,
    Binormal,
    OperatingPoint,
    RocCurve,
)
from rocwise_analyses.shared import grades, notices, points, replicate_layout, samples
from rocwise_analyses.shared.subgroups import Subgroups
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.choices import AucMethod, Focus
from rocwise_analyses.stats.methods import Method


def compute(cohort: Cohort, options: Options) -> RocCurve:
    sample = samples.sample_of(cohort)
    if replicate_layout.are_mapped(cohort):
        return replicated.compute(cohort, sample, options)
    if options.ci_method == "hanley_mcneil":
        samples.refuse_design(sample, '`ci_method: "hanley_mcneil"`', "Leave it out.")
    trace = Trace.of(sample, cohort.context.score)
    groups = Subgroups.of(cohort, sample)
    usable, horizons = groups.with_both_classes, over_time.at_horizons(cohort, sample, options)
    measured = _measure([sample, *usable.values(), *horizons], options)
    whole, parts = measured[sample], {name: measured[each] for name, each in usable.items()}
    inference = _inference(whole, options)
    auc = whole.values[0]

    criteria = stats.cutoff.criteria.YOUDEN, stats.cutoff.criteria.CLOSEST_TOPLEFT
    marked = [int(stats.cutoff.optima.best_points(trace.curve, each)[0]) for each in criteria]
    youden, closest = (
        points.point_at(sample, point, trace.cut(point), options.prevalence, options.confidence)
        for point in marked
    )
    return RocCurve(
        auc=Estimate.of(*inference.interval),
        auc_se=finite(inference.standard_error),
        p_value=finite(inference.p_value),
        band=grades.band(auc),
        ci_method=_method_that_ran(inference.interval, options),
        confidence=options.confidence,
        **points.prevalences(sample, options.prevalence),
        youden=youden,
        closest_topleft=closest,
        binormal=_binormal(trace) if options.smooth else None,
        concordance=over_time.concordance(sample, options),
        by_horizon=[_at_horizon(measured[each], options) for each in horizons],
        gini=Estimate.of(*stats.roc.areas.gini(inference.interval)),
        ks=stats.roc.areas.kolmogorov_smirnov(trace.curve),
        operating_points=[
            _operating_point(sample, trace, fixed, target, options)
            for fixed, targets in zip(
                get_args(Focus), (options.specificities, options.sensitivities), strict=True
            )
            for target in sorted({*(targets or ())})
        ],
        **by_group.values(
            sample, groups, parts, lambda each: _inference(each, options).interval, options
        ),
        other_intervals=_other_intervals(whole, options.confidence),
        mann_whitney_p=None
        if not sample.design.is_simple or not sample.allows_intervals
        else finite(stats.hypothesis.mann_whitney.p_value(trace.curve, auc)),
        options=options,
        trace=trace,
        marked=marked,
        drawn_band=_band(sample, options),
        warnings=[
            *notices.of_score(trace, auc, cohort.context),
            *notices.fitted_here(sample, [trace.scale.name]),
            *groups.warnings,
            *(notices.large_sample(whole) if options.ci_method == "bootstrap" else []),
        ],
    )


def _measure(parts: list[stats.Sample], options: Options) -> dict[stats.Sample, stats.Measured]:
    distinct = [*dict.fromkeys(parts)]
    plan = samples.plan_of(options)
    bootstrap = plan if options.ci_method == "bootstrap" else None
    found = stats.roc.measurement.of_each(distinct, stats.roc.areas.AUC, bootstrap)
    return dict(zip(distinct, found, strict=True))


def _operating_point(
    sample: stats.Sample, trace: Trace, fixed: Focus, target: float, options: Options
) -> OperatingPoint:
    criteria, (other,) = stats.cutoff.criteria, {*get_args(Focus)} - {fixed}
    criterion = criteria.min_specificity if fixed == "specificity" else criteria.min_sensitivity
    best = int(stats.cutoff.optima.best_points(trace.curve, criterion(target))[0])
    point = points.point_at(sample, best, trace.cut(best), None, options.confidence)
    rates = {"sensitivity": point.sensitivity, "specificity": point.specificity}
    if not options.conventional and (own := rates[other]).low is not None and own.high is not None:
        at = stats.roc.targets.Target.at(stats.Measure(fixed, target, target))
        _, low, high, used = stats.roc.targets.rate_at(sample, at, options.confidence).interval
        rates[other] = own.model_copy(
            update={"low": min(low, own.low), "high": max(high, own.high), "methods": used}
        )
    return OperatingPoint(
        fixed=fixed, target=target, rule=point.rule, recommended=point.recommended, **rates
    )


def _at_horizon(measured: stats.Measured, options: Options) -> AtHorizon:
    sample = measured.sample
    assert sample.follow_up is not None
    return AtHorizon(
        horizon=sample.follow_up.horizon,
        auc=Estimate.of(*_inference(measured, options).interval),
        n_events=sample.cases[0],
        n_at_risk=sample.frequency[~sample.follow_up.has_ended].sum(),
    )


def _inference(measured: stats.Measured, options: Options) -> stats.roc.inference.Inference:
    return stats.roc.inference.of_auc(
        measured, options.confidence, options.used_method, conventional=options.conventional
    )


def _method_that_ran(interval: stats.Interval, options: Options) -> AucMethod:
    if Method.AUC_SCORE_INSTEAD in interval.methods:
        return "delong_score"
    fell_back = options.ci_method == "bootstrap" and Method.AUC_WALD in interval.methods
    return (
        "delong" if fell_back and Method.BOOTSTRAP not in interval.methods else options.used_method
    )


def _other_intervals(whole: stats.Measured, confidence: float) -> dict[str, Estimate]:
    sample = whole.sample
    if whole.replicates is not None:
        whole = stats.roc.measurement.by_formula(sample)
    named: dict[str, AucMethod] = {"DeLong, as pROC": "delong", "Hanley-McNeil": "hanley_mcneil"}
    if not sample.design.is_simple:
        named = {
            f"{'Linearised' if sample.design.is_weighted else 'Obuchowski'}, symmetric": "delong"
        }
    return {
        name: Estimate.of(*stats.roc.inference.of_auc(whole, confidence, method).interval)
        for name, method in named.items()
        if whole.variance(0).total
    }


def _binormal(trace: Trace) -> Binormal:
    if (fit := stats.roc.binormal.fit(trace.curve)) is None:
        raise InputError(
            "The classes overlap at too few scores to fit a binormal curve. Leave out `smooth`."
        )
    rates = np.linspace(0, 1, 101) ** 2
    return Binormal(a=fit.a, b=fit.b, auc=fit.auc, drawn=(rates, fit.sensitivity(rates)))


def _band(sample: stats.Sample, options: Options) -> tuple[stats.Floats, ...] | None:
    if options.conventional or not sample.allows_intervals:
        return None
    critical = stats.intervals.critical_value(options.confidence)
    return stats.roc.band.pointwise(sample.curve, sample.units, critical)
