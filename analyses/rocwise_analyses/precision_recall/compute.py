"""Measures average precision, and the rules at some recalls."""

from __future__ import annotations

from typing import Any

import numpy as np

from rocwise.plugin import Cohort, Estimate, Notice, wording
from rocwise_analyses import stats
from rocwise_analyses.precision_recall.options import Options
from rocwise_analyses.precision_recall.result import (
    AtRecall,
    PrecisionRecall,
    SubgroupPrecision,
    Tenth,
)
from rocwise_analyses.shared import amounts, notices, points, samples
from rocwise_analyses.shared.subgroups import Subgroups
from rocwise_analyses.shared.trace import Trace

# Reweighted precision is rough once a single negative outweighs this share of all positives.
HEAVY_NEGATIVE = 0.1
# With fewer positives of a class this rare, a sample often holds none at the highest scores.
FEW_POSITIVES, RARE = 50, 0.05


def compute(cohort: Cohort, options: Options) -> PrecisionRecall:
    sample = samples.sample_of(cohort)
    trace = Trace.of(sample, cohort.context.score)
    baseline = options.prevalence or sample.prevalence
    average = stats.roc.precision.average(
        sample, baseline, options.confidence, options.conventional
    )
    auc = stats.roc.areas.AUC.of(trace.curve)
    groups = Subgroups.of(cohort, sample)
    areas = {
        name: stats.roc.measurement.by_formula(each)
        for name, each in groups.with_both_classes.items()
    }
    rows = groups.rows(
        SubgroupPrecision, {name: _subgroup(each, options) for name, each in areas.items()}
    )
    return PrecisionRecall(
        average_precision=Estimate.of(*average),
        baseline=baseline,
        lift=average.estimate / baseline,
        at_recall=[_at(each, sample, trace, options) for each in sorted(set(options.recalls))],
        gains=_gains(sample, baseline, amounts.of(cohort)),
        auc=auc,
        **points.prevalences(sample, options.prevalence),
        confidence=options.confidence,
        subgroups=rows,
        n_subgroups=len(rows),
        heterogeneity=groups.test_of(areas.values(), options.conventional),
        trace=trace,
        warnings=[
            *notices.of_score(trace, auc, cohort.context),
            *notices.constant(trace),
            *notices.fitted_here(sample, [trace.scale.name]),
            *_few_positives(sample, baseline, average),
            *_few_negatives(sample, options.prevalence),
            *groups.warnings,
            *_within_bins(trace, [sample, *groups.with_both_classes.values()], options),
        ],
    )


def _within_bins(whole: Trace, parts: list[stats.Sample], options: Options) -> list[Notice]:
    if not whole.scale.reaches:
        return []
    bound = max(
        stats.roc.precision.ties_bound(
            each.curve,
            options.prevalence or each.prevalence,
            np.array([whole.reach(value) != value for value in each.curve.values.tolist()]),
        )
        for each in parts
    )
    message = (
        f"Binning moves no average precision by more than {wording.at_most(bound)}, and no gain "
        "by more than the positives of one bin."
    )
    return [Notice(code="bound_of_bins", message=message)]


def _gains(sample: stats.Sample, prevalence: float, amount: stats.Floats | None) -> list[Tenth]:
    capture, by_amount, rate = stats.roc.gains.of(sample, prevalence, amount)
    return [
        Tenth(
            capture=capture[at],
            lift=capture[at] / share,
            rate=rate[at],
            amount_capture=None if by_amount is None else by_amount[at],
        )
        for at, share in enumerate(stats.roc.gains.TENTHS[1:])
    ]


def _subgroup(area: stats.Measured, options: Options) -> dict[str, Any]:
    baseline = options.prevalence or area.sample.prevalence
    average = stats.roc.precision.average(
        area.sample, baseline, options.confidence, options.conventional
    )
    return {"average_precision": Estimate.of(*average), "baseline": baseline, "auc": area.values[0]}


def _at(target: float, sample: stats.Sample, trace: Trace, options: Options) -> AtRecall:
    at = stats.roc.precision.reaching(trace.curve, target)
    point = points.point_at(sample, at, trace.cut(at), options.prevalence, options.confidence)
    return AtRecall(
        target=target,
        rule=point.rule,
        recommended=point.recommended,
        tp=point.tp,
        fp=point.fp,
        recall=point.sensitivity,
        precision=point.ppv,
        flagged_share=point.flagged_share,
        point=at,
    )


def _few_positives(sample: stats.Sample, baseline: float, average: stats.Interval) -> list[Notice]:
    is_rare_and_missed = baseline < RARE and average.estimate < 2 * RARE
    if not (average.methods and sample.units[0] < FEW_POSITIVES and is_rare_and_missed):
        return []
    message = (
        "With so few positives of so rare a class, one more among the highest scores would "
        "greatly raise the average precision, so the true value may lie above the interval."
    )
    return [Notice(code="few_positives", message=message)]


def _few_negatives(sample: stats.Sample, prevalence: float | None) -> list[Notice]:
    positives, negatives = sample.cases
    if prevalence is None:
        return []
    if (1 - prevalence) / prevalence / negatives <= max(HEAVY_NEGATIVE, 1 / positives):
        return []
    message = (
        "The sample has too few negatives for so low a prevalence: each stands for many false "
        "alarms, so the estimates tend to be too high and the intervals may miss."
    )
    return [Notice(code="few_negatives", message=message)]
