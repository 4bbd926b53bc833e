"""What a cutoff that was chosen for a target achieves there, and which rule is sure to meet it."""

from __future__ import annotations

import math
from typing import Any, cast

from pydantic import Field

from rocwise.plugin import Context, Detail, Estimate, Model, Notice, wording
from rocwise_analyses import stats
from rocwise_analyses.shared import notices, papers, points, regions
from rocwise_analyses.shared.choosing import CutoffOptions
from rocwise_analyses.shared.points import Point
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.choices import TargetName
from rocwise_analyses.stats.methods import Method

# What is achieved, and what is held at the target.
RATES: dict[str, tuple[str, str]] = {
    "min_sensitivity": ("specificity", "a sensitivity"),
    "min_specificity": ("sensitivity", "a specificity"),
    "min_ppv": ("sensitivity", "a PPV"),
    "min_npv": ("specificity", "an NPV"),
    "max_flagged_share": ("sensitivity", "a flagged share"),
}


class CasesNeeded(Model):
    """Null for a class that does not matter."""

    positive: int | None
    negative: int | None


class UnderTarget(points.AtPrevalence):
    """All null without a `target`."""

    at_target: Estimate | None = Field(
        None, description="The other rate, allowing for the choice of cutoff."
    )
    assured: Point | None = Field(None, description="Meets the target with one-sided confidence.")
    assured_needs: CasesNeeded | None = Field(None, description="The study that would have one.")
    region: regions.Region | None = None
    is_interpolated: Detail[bool] = False


def measure(
    sample: stats.Sample,
    trace: Trace,
    chosen: int,
    reselections: stats.Reselections | None,
    options: CutoffOptions,
    plan: stats.Plan,
) -> dict[str, Any]:
    """The fields of `UnderTarget`."""
    if options.target is None:
        return {}
    target = stats.roc.targets.Target(
        cast(TargetName, options.criterion), options.target_in(sample), options.prevalence
    )
    found = stats.roc.targets.rate_at(sample, target, options.confidence)
    interval = found.interval
    if options.conventional:
        interval = _by_percentiles(sample, target, interval.estimate, reselections, options, plan)
    fields = {
        "at_target": Estimate.of(*interval),
        "region": regions.Region.at_target(target, found),
        "is_interpolated": regions.BestRule.short_of(found, trace) is not None,
    }
    if not sample.allows_intervals:
        return fields
    question = sample, target, chosen, options.confidence
    if (point := stats.cutoff.assurance.assured_point(*question)) is not None:
        cut = trace.cut(point)
        return fields | {
            "assured": points.point_at(sample, point, cut, options.prevalence, options.confidence)
        }
    if math.isnan(growth := stats.cutoff.assurance.growth_needed(*question)):
        return fields
    positive, negative = (math.ceil(growth * cases) for cases in sample.cases)
    needs = CasesNeeded(
        positive=None if target.name == "min_specificity" else positive,
        negative=None if target.name == "min_sensitivity" else negative,
    )
    return fields | {"assured_needs": needs}


def _by_percentiles(
    sample: stats.Sample,
    target: stats.roc.targets.Target,
    estimate: float,
    reselections: stats.Reselections | None,
    options: CutoffOptions,
    plan: stats.Plan,
) -> stats.Interval:
    """For a rate at a fixed other, the very interval of compare_rocs and pROC."""
    if target.measure:
        (measured,) = stats.roc.measurement.of_each([sample], target.measure, plan)
        return stats.roc.inference.of_measure(measured, options.confidence, conventional=True)
    if reselections is None or not reselections.is_representative:
        return stats.Interval(estimate)
    rates = reselections.inside[int(target.focus == "sensitivity")]
    interval = stats.intervals.percentile(estimate, rates, options.confidence)
    return interval.by(Method.BOOTSTRAP, Method.REGION_PERCENTILE)


def cautions(fields: dict[str, Any], context: Context) -> list[Notice]:
    if not fields:
        return []
    message = "That rate is interpolated between two values of the score, and no cutoff gives it."
    found = {"interpolated_rate": message} if fields["is_interpolated"] else {}
    return [*fields["region"].sparse(context), *notices.listed(found)]


def rate_sentences(result: UnderTarget, options: CutoffOptions, subject: str) -> list[str]:
    """`subject` reads as in "s100b detects outcome Poor"."""
    if result.at_target is None:
        return []
    achieved, held = RATES[options.criterion]
    rate = wording.interval(result.at_target, wording.percent, options.confidence)
    sentence = (
        f"At {held} of {wording.level(options.target or 0)}, {subject} with {achieved} {rate}."
    )
    return [" ".join([sentence, *notices.told(result.warnings, "interpolated_rate")])]


def assured_sentences(result: UnderTarget, options: CutoffOptions, apparent: str) -> list[str]:
    """`apparent` is the rule that just meets the target in the sample."""
    if result.at_target is None:
        return []
    sure = f"with {wording.level(options.confidence)} confidence"
    if (point := result.assured) and point.rule == apparent:
        return [f"The rule {apparent} will also meet the target on new cases, {sure}."]
    doubt = "On new cases it may well miss the target"
    if point:
        rates = points.bare_rates_phrase(point.sensitivity.estimate, point.specificity.estimate)
        return [f"{doubt}. To meet it {sure}, use {point.rule}, with apparent {rates}."]
    remedy = ""
    if needs := result.assured_needs:
        sizes = (f"{size:,} {side}" for side, size in needs if size)
        remedy = f": that would take {wording.listing(sizes)} cases"
    return [f"{doubt}. No cutoff can be assured of it {sure}{remedy}."]


def method(result: UnderTarget, options: CutoffOptions) -> tuple[list[str], list[str]]:
    """The sentences on the assured rule, and their citations."""
    if result.at_target is None:
        return [], []
    sentence = "The assured rule is the best whose exact one-sided bound meets the target"
    if options.criterion in {"min_sensitivity", "min_specificity"}:
        return [f"{sentence}."], [papers.CLOPPER, papers.TONG]
    own = "our own extension of Tong's rule (docs/methods/optimal_cutoff.md)"
    return [f"{sentence}, by {own}."], [papers.CLOPPER, papers.TONG]
