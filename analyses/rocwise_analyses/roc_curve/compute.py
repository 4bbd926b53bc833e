"""Measures the curve, its best points and its subgroups."""

from __future__ import annotations

from rocwise.plugin import (
    Cohort,
    Estimate,
    InputError,
    finite,
)
from rocwise_analyses import stats
from rocwise_analyses.common import grades, notices, points, samples, subgroups
from rocwise_analyses.common.subgroups import JointTest
from rocwise_analyses.common.trace import Trace
from rocwise_analyses.roc_curve.result import Binormal, Options, RocCurve, SubgroupArea
from rocwise_analyses.stats.choices import AucMethod
from rocwise_analyses.stats.methods import Method


def compute(cohort: Cohort, options: Options) -> RocCurve:
    if cohort.cluster is not None and options.ci_method == "hanley_mcneil":
        raise InputError('`ci_method: "hanley_mcneil"` cannot honour `cluster`. Leave it out.')
    sample = samples.sample_of(cohort)
    trace = Trace.of(sample, cohort.context.score)
    groups = samples.groups_of(cohort, sample)
    whole, by_group = _measure(sample, groups, options)
    inference = _inference(whole, options)
    auc = whole.values[0]

    criteria = stats.criteria.YOUDEN, stats.criteria.CLOSEST_TOPLEFT
    marked = [int(stats.optima.best_points(trace.curve, each)[0]) for each in criteria]
    youden, closest = (
        points.point_at(sample, point, trace.cut(point), options.prevalence, options.confidence)
        for point in marked
    )
    rows = [_subgroup(name, groups[name], by_group.get(name), options) for name in groups]
    test = None
    if subgroups.are_independent(cohort, sample) and len(by_group) > 1:
        contrast = stats.contrast.Contrast([*by_group.values()], conventional=options.conventional)
        test = contrast.all_equal()
    return RocCurve(
        auc=Estimate.of(*inference.interval),
        auc_se=finite(inference.error),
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
        heterogeneity=JointTest.of(test),
        other_intervals=_other_intervals(whole, options.confidence),
        mann_whitney_p=None
        if cohort.cluster is not None or not sample.allows_intervals
        else finite(stats.mann_whitney.p_value(trace.curve, auc)),
        options=options,
        trace=trace,
        marked=marked,
        warnings=[
            *notices.of_score(trace, auc, cohort.context),
            *notices.fitted_here(sample, [trace.scale.name]),
            *subgroups.cautions(cohort, sample, rows),
            *(notices.large_sample(whole) if options.ci_method == "bootstrap" else []),
        ],
    )


def _measure(
    sample: stats.sample.Sample, groups: dict[str, stats.sample.Sample], options: Options
) -> tuple[stats.measurement.Measured, dict[str, stats.measurement.Measured]]:
    """The AUC of all rows, and of each group that has both classes."""
    names = [name for name, group in groups.items() if all(group.cases)]
    with samples.resampling(options) as plan:
        whole, *parts = stats.measurement.of_each(
            [sample, *(groups[name] for name in names)],
            stats.areas.AUC,
            plan if options.ci_method == "bootstrap" else None,
        )
    return whole, dict(zip(names, parts, strict=True))


def _inference(measured: stats.measurement.Measured, options: Options) -> stats.inference.Inference:
    return stats.inference.of_auc(
        measured, options.confidence, options.used_method, conventional=options.conventional
    )


def _method_that_ran(interval: stats.intervals.Interval, options: Options) -> AucMethod:
    if Method.AUC_SCORE_INSTEAD in interval.methods:
        return "delong_score"
    fell_back = options.ci_method == "bootstrap" and Method.AUC_WALD in interval.methods
    return (
        "delong" if fell_back and Method.BOOTSTRAP not in interval.methods else options.used_method
    )


def _subgroup(
    name: str,
    group: stats.sample.Sample,
    measured: stats.measurement.Measured | None,
    options: Options,
) -> SubgroupArea:
    auc = (
        Estimate.of(*_inference(measured, options).interval)
        if measured
        else Estimate(estimate=None)
    )
    return SubgroupArea(name=name, n_positive=group.cases[0], n_negative=group.cases[1], auc=auc)


def _other_intervals(whole: stats.measurement.Measured, confidence: float) -> dict[str, Estimate]:
    sample = whole.sample
    if whole.replicates is not None:
        whole = stats.measurement.by_formula(sample)
    named: dict[str, AucMethod] = {"DeLong, as pROC": "delong", "Hanley-McNeil": "hanley_mcneil"}
    if sample.cluster is not None:
        named = {"Obuchowski, symmetric": "delong"}
    return {
        name: Estimate.of(*stats.inference.of_auc(whole, confidence, method).interval)
        for name, method in named.items()
        if whole.variance(0).total
    }


def _binormal(trace: Trace) -> Binormal:
    if (fit := stats.binormal.fit(trace.curve)) is None:
        raise InputError(
            "The classes overlap at too few scores to fit a binormal curve. Leave out `smooth`."
        )
    return Binormal(a=fit.a, b=fit.b, auc=fit.auc)
