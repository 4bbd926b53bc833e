"""Measures the curve, its best points and its subgroups."""

from __future__ import annotations

import numpy as np

from rocwise.plugin import Cohort, Estimate, InputError, finite
from rocwise_analyses import stats
from rocwise_analyses.roc_curve.options import Options
from rocwise_analyses.roc_curve.result import Binormal, RocCurve, SubgroupArea
from rocwise_analyses.shared import grades, notices, points, samples
from rocwise_analyses.shared.subgroups import Subgroups
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.choices import AucMethod
from rocwise_analyses.stats.methods import Method


def compute(cohort: Cohort, options: Options) -> RocCurve:
    if cohort.cluster is not None and options.ci_method == "hanley_mcneil":
        raise InputError('`ci_method: "hanley_mcneil"` cannot honour `cluster`. Leave it out.')
    sample = samples.sample_of(cohort)
    trace = Trace.of(sample, cohort.context.score)
    groups = Subgroups.of(cohort, sample)
    whole, by_group = _measure(sample, groups.with_both_classes, options)
    inference = _inference(whole, options)
    auc = whole.values[0]

    criteria = stats.cutoff.criteria.YOUDEN, stats.cutoff.criteria.CLOSEST_TOPLEFT
    marked = [int(stats.cutoff.optima.best_points(trace.curve, each)[0]) for each in criteria]
    youden, closest = (
        points.point_at(sample, point, trace.cut(point), options.prevalence, options.confidence)
        for point in marked
    )
    areas = {
        name: Estimate.of(*_inference(each, options).interval) for name, each in by_group.items()
    }
    rows = groups.rows(SubgroupArea, {name: {"auc": area} for name, area in areas.items()})
    return RocCurve(
        auc=Estimate.of(*inference.interval),
        auc_se=finite(inference.standard_error),
        p_value=finite(inference.p_value),
        band=grades.band(auc),
        ci_method=_method_that_ran(inference.interval, options),
        confidence=options.confidence,
        prevalence=options.prevalence,
        youden=youden,
        closest_topleft=closest,
        binormal=_binormal(trace) if options.smooth else None,
        subgroups=rows,
        n_subgroups=len(rows),
        heterogeneity=groups.test_of(by_group.values(), options.conventional),
        other_intervals=_other_intervals(whole, options.confidence),
        mann_whitney_p=None
        if cohort.cluster is not None or not sample.allows_intervals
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


def _measure(
    sample: stats.Sample, groups: dict[str, stats.Sample], options: Options
) -> tuple[stats.Measured, dict[str, stats.Measured]]:
    """The AUC of all rows, and of each group."""
    with samples.resampling(options) as plan:
        whole, *parts = stats.roc.measurement.of_each(
            [sample, *groups.values()],
            stats.roc.areas.AUC,
            plan if options.ci_method == "bootstrap" else None,
        )
    return whole, dict(zip(groups, parts, strict=True))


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
    if not sample.design.is_independent:
        named = {"Obuchowski, symmetric": "delong"}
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
