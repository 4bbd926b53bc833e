"""Measures a region of the curve."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from rocwise.plugin import Cohort, Estimate, Notice, finite, wording
from rocwise.plugin.options import SMALL_CLASS
from rocwise_analyses import stats
from rocwise_analyses.partial_auc.options import Options
from rocwise_analyses.partial_auc.result import PartialAuc, SubgroupRegion
from rocwise_analyses.shared import notices, regions, samples
from rocwise_analyses.shared.subgroups import Subgroups
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.choices import RegionMethod


def compute(cohort: Cohort, options: Options) -> PartialAuc:
    sample = samples.sample_of(cohort)
    trace = Trace.of(sample, cohort.context.score)
    measure = options.region_measure()
    groups = Subgroups.of(cohort, sample)
    usable = groups.with_both_classes
    plan = samples.plan_of(options)
    if usable:  # the draws for all rows stay those of a call without `group`
        plan = replace(plan, budget=plan.budget / 2)
    measured = stats.roc.measurement.by_bootstrap(sample, measure, plan)
    by_group = stats.roc.measurement.of_each([*usable.values()], measure, plan)
    confidence, conventional = options.confidence, options.conventional
    height = _height(measured, options)
    figures = {
        name: _areas(_height(each, options), measure)
        | {"rests_on": regions.Region.of(measure, each.sample).rests_on}
        for name, each in zip(usable, by_group, strict=True)
    }
    rows = groups.rows(SubgroupRegion, figures)
    whole = stats.roc.measurement.by_formula(sample)
    region = regions.Region.of(measure, sample)
    positives, negatives = measure.cases_within(trace.curve)
    return PartialAuc(
        region=region,
        **_areas(height, measure),
        area_se=finite(measured.variance(0).total ** 0.5 * measure.width),
        chance_area=measure.chance * measure.width,
        max_area=measure.width,
        mean_rate=Estimate.of(*height),
        auc=Estimate.of(
            *stats.roc.inference.of_measure(whole, confidence, conventional=conventional)
        ),
        positives_in_region=positives,
        negatives_in_region=negatives,
        confidence=options.confidence,
        subgroups=rows,
        n_subgroups=len(rows),
        heterogeneity=groups.test_of(by_group, conventional),
        options=options,
        trace=trace,
        warnings=[
            *options.meant_as_rate(),
            *notices.of_score(trace, whole.values[0], cohort.context),
            *notices.fitted_here(sample, [trace.scale.name]),
            *(_below_diagonal() if height.estimate < measure.chance - 1e-12 else []),
            *region.sparse(cohort.context),
            *notices.large_sample(measured, *by_group),
            *groups.warnings,
            *_sparse_subgroups(rows),
        ],
    )


def _height(measured: stats.Measured, options: Options) -> stats.Interval:
    conventional = options.conventional
    method: RegionMethod = "percentile" if conventional else options.ci_method
    return stats.roc.inference.of_region(measured, options.confidence, method, 0, conventional)


def _areas(height: stats.Interval, measure: stats.Measure) -> dict[str, Any]:
    standardize = partial(stats.roc.areas.mcclish, chance=measure.chance)
    return {
        "area": Estimate.of(*height.map(lambda each: each * measure.width)),
        "standardized": Estimate.of(*height.map(standardize)),
    }


def _sparse_subgroups(rows: list[SubgroupRegion]) -> list[Notice]:
    sparse = (wording.quoted(row.name) for row in rows if 0 < row.rests_on < SMALL_CLASS)
    if not (names := wording.listing(sparse, most=6)):
        return []
    message = f"In {names}, the region rests on under {SMALL_CLASS} cases, so its area is rough."
    return [Notice(code="sparse_subgroup", message=message)]


def _below_diagonal() -> list[Notice]:
    message = (
        "In this region the curve lies under the diagonal on average, so the standardized value "
        "is under 0.5."
    )
    return [Notice(code="below_diagonal", message=message)]
