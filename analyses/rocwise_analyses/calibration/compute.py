"""Compares the risks with the outcomes."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from rocwise.plugin import Cohort, Estimate, InputError, Notice, wording
from rocwise_analyses import stats
from rocwise_analyses.calibration.options import Options
from rocwise_analyses.calibration.result import (
    Calibration,
    Drawn,
    Pooled,
    RiskGroup,
    SubgroupCalibration,
)
from rocwise_analyses.calibration.verdict import judge
from rocwise_analyses.shared import notices, probabilities, samples
from rocwise_analyses.shared.subgroups import JointTest, Subgroups
from rocwise_analyses.shared.trace import Trace

MOST_ROWS = 50_000_000
BARS = 40
# Once half the cases lie in this share of a linear axis, a square-root axis spreads them out.
CROWDED = 0.08
NOT_CONVERGED = "the logistic fit did not converge"


def compute(cohort: Cohort, options: Options) -> Calibration:
    context = cohort.context
    samples.limit_rows(cohort, MOST_ROWS, "calibration")
    risks = probabilities.risks(cohort, options.percent)
    sample = replace(samples.sample_of(_at_prevalence(cohort, options.prevalence)), scores=risks)
    forecast = stats.Forecast(sample, options.confidence, options.conventional)
    if not len(forecast.cells.log_odds):
        raise InputError(
            f"`{context.score.name}` gives only risks of 0 and 1, so it is a predicted label. Map "
            "the probability behind it as the score, or use evaluate_cutoff."
        )
    figures = _estimates(_intervals(forecast))
    intercept, slope, brier = figures["intercept"], figures["slope"], figures["brier"]
    rate = sample.prevalence
    auc = stats.roc.areas.AUC.of(sample.curve) if all(sample.cases) else None
    baseline = rate * (1 - rate)
    certain, wrong = forecast.certain
    of_score = (
        [] if auc is None else notices.of_score(Trace.of(sample, context.score), auc, context)
    )
    groups = [
        RiskGroup(**group._asdict() | {"observed": Estimate.of(*group.observed)})
        for group in stats.risk.reliability.groups(forecast)
    ]
    test = JointTest.of(stats.risk.goodness_of_fit.test(forecast))
    verdict, faults = judge(test, intercept, slope, groups, options.confidence)
    fitted_here = notices.fitted_here(sample, [context.score.name])
    split = Subgroups.of(cohort, sample)
    parts = {name: replace(forecast, sample=each) for name, each in split.samples.items()}
    parts = {name: each for name, each in parts.items() if len(each.cells.log_odds)}
    by_group = {name: _intervals(each) for name, each in parts.items()}
    rows = split.rows(
        SubgroupCalibration,
        {name: _estimates(each) | _rates(parts[name]) for name, each in by_group.items()},
    )
    intercepts = {name: (each["intercept"], parts[name].sample) for name, each in by_group.items()}
    return Calibration(
        verdict="unknown" if fitted_here and not faults else verdict,
        faults=faults,
        test=test,
        **figures,
        prevalence=options.prevalence,
        **_rates(forecast),
        brier_baseline=baseline,
        scaled_brier=1 - brier.estimate / baseline if baseline else None,
        auc=auc,
        n_certain=certain,
        n_certain_wrong=wrong,
        risk_groups=groups,
        confidence=options.confidence,
        subgroups=rows,
        n_subgroups=len(rows),
        heterogeneity=split.test(
            partial(stats.risk.goodness_of_fit.across, forecast, [*parts.values()])
        ),
        pooled=_pooled([*by_group.values()], options) if split.are_independent else {},
        trend=split.trend(
            intercepts, partial(stats.hypothesis.trend.of_intervals, confidence=options.confidence)
        ),
        drawn=_drawn(forecast, groups),
        warnings=[
            *fitted_here,
            *(notice for notice in of_score if notice.code != "binary_score"),
            *_certain(certain, wrong),
            *_not_estimable(forecast, intercept, slope),
            *split.warnings,
            *_within_bins(cohort, forecast, figures, options),
        ],
    )


def _at_prevalence(cohort: Cohort, prevalence: float | None) -> Cohort:
    """With each class weighted to its share. Their sizes were chosen, so they are strata."""
    if prevalence is None:
        return cohort
    plain = samples.sample_of(cohort)
    if plain.design.censoring:
        raise InputError(
            "`prevalence` cannot honour `time`, where some are censored. Map the sampling's "
            "`weight`."
        )
    if not all(plain.cases):
        raise InputError("`prevalence` needs both classes. Leave it out, or check `filter`.")
    factors = prevalence / plain.prevalence, (1 - prevalence) / (1 - plain.prevalence)
    weight = np.where(cohort.outcome, *factors) * (1 if cohort.weight is None else cohort.weight)
    if cohort.cluster is not None or cohort.stratum is not None or min(plain.cases) < 2:
        return replace(cohort, weight=weight)
    return replace(cohort, weight=weight, stratum=cohort.outcome.astype(np.intp))


def _within_bins(
    cohort: Cohort, forecast: stats.Forecast, figures: dict[str, Estimate], options: Options
) -> list[Notice]:
    """How far the figures move if each class's risks all go to one end of their bins."""
    if not cohort.spans:
        return []
    moved = []
    for of_positives, of_negatives in product(*cohort.spans, repeat=2):
        scores = (np.where(cohort.outcome, of_positives, of_negatives),)
        risks = probabilities.risks(replace(cohort, scores=scores), options.percent)
        moved.append(_intervals(replace(forecast, sample=replace(forecast.sample, scores=risks))))
    changes = [
        f"the {title} by {wording.at_most(max(gaps))}"
        for name, title in (
            ("intercept", "intercept"),
            ("slope", "slope"),
            ("brier", "Brier score"),
        )
        if (own := figures[name].estimate) is not None
        and math.isfinite(sum(gaps := [abs(each[name].estimate - own) for each in moved]))
    ]
    message = (
        "With each class's risks at either end of their bins, and not at their mean, the most that "
        f"figures move is {wording.listing(changes)}."
    )
    return [Notice(code="bound_of_bins", message=message)]


def _intervals(forecast: stats.Forecast) -> dict[str, stats.Interval]:
    names = "observed_over_expected", "intercept", "slope", "brier"
    return {name: getattr(forecast, name)() for name in names}


def _rates(forecast: stats.Forecast) -> dict[str, Any]:
    mean = forecast.expected / sum(forecast.sample.masses)
    return {"observed_rate": forecast.sample.prevalence, "mean_predicted": mean}


def _estimates(intervals: dict[str, stats.Interval]) -> dict[str, Any]:
    return {name: Estimate.of(*each) for name, each in intervals.items()}


def _pooled(groups: list[dict[str, stats.Interval]], options: Options) -> dict[str, Pooled]:
    pooling = stats.hypothesis.pooling
    ways = {
        "observed_over_expected": pooling.of_ratios,
        "intercept": pooling.of_intervals,
        "slope": pooling.of_intervals,
    }
    return {
        name: Pooled(mean=Estimate.of(*found.mean), prediction=Estimate.of(*found.prediction))
        for name, pool in ways.items()
        if (
            found := pool([each[name] for each in groups], options.confidence, options.conventional)
        )
    }


def _drawn(forecast: stats.Forecast, groups: list[RiskGroup]) -> Drawn:
    windows = stats.risk.reliability.smooth(forecast)
    curve = [(mean, Estimate.of(*observed)) for mean, observed in windows]
    points = [*((each.predicted, each.observed) for each in groups), *curve]
    top = max(max(mean, each.high or each.estimate or 0) for mean, each in points)
    top = min(1, 1.05 * top) if top < 0.7 else 1
    is_crowded = groups[len(groups) // 2].predicted < CROWDED * top
    bounds = top * np.linspace(0, 1, BARS + 1) ** (2 if is_crowded else 1)
    bounds = bounds.round(15)  # or a risk of 0.3 would fall under the bound at 0.3
    return Drawn(curve, top, is_crowded, bounds, stats.risk.reliability.histogram(forecast, bounds))


def _certain(certain: int, wrong: int) -> list[Notice]:
    if not certain:
        return []
    outcome, effect = "rightly", ""
    if wrong:
        outcome, effect = f"and {wrong:,} had the opposite outcome", ", which flatters the model"
    message = (
        f"A risk of exactly 0 or 1 was given to {wording.count(certain, 'case')}, {outcome}. Such "
        f"risks have no log-odds, so the slope leaves them out{effect}; the other figures count "
        "them."
    )
    return [Notice(code="certain_predictions", message=message)]


def _not_estimable(forecast: stats.Forecast, intercept: Estimate, slope: Estimate) -> list[Notice]:
    if not all(forecast.sample.cases):
        message = "No intercept or slope can be given: every case has the same outcome."
        return [Notice(code="not_estimable", message=message)]
    reasons = {}
    if intercept.estimate is None:
        reasons["intercept"] = NOT_CONVERGED
        if not 0 < forecast.rate_to_match < 1:
            reasons["intercept"] = "no shift of the risks between 0 and 1 matches the observed rate"
    if slope.estimate is None:
        reasons["slope"] = _why_no_slope(forecast.cells)
    message = " ".join(f"No {name} can be given: {why}." for name, why in reasons.items())
    return [Notice(code="not_estimable", message=message)] if message else []


def _why_no_slope(cells: stats.risk.recalibration.Cells) -> str:
    if not (cells.events.any() and cells.others.any()):
        return "the risks between 0 and 1 all belong to one class"
    if len(cells.log_odds) == 1:
        return "the risks between 0 and 1 are all the same"
    if not cells.overlap:
        return "the risks of the two classes do not overlap, so the best fit is infinitely steep"
    return NOT_CONVERGED
