"""Finds each model's net benefit, and the thresholds at which it is worth using."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from typing import Any

from rocwise.plugin import Cohort, Estimate, InputError, Notice, checkpoint, wording
from rocwise_analyses import stats
from rocwise_analyses.decision_curve.options import Options, default_thresholds
from rocwise_analyses.decision_curve.result import (
    BenefitCurve,
    DecisionCurve,
    Difference,
    Span,
    SubgroupBenefit,
)
from rocwise_analyses.shared import notices, points, probabilities, samples
from rocwise_analyses.shared.subgroups import Subgroups

MOST_MODELS = 6


def compute(cohort: Cohort, options: Options) -> DecisionCurve:
    names = [scale.name for scale in cohort.context.scores]
    if len(names) > MOST_MODELS:
        raise InputError(
            f"This tool takes at most {MOST_MODELS} `scores`, and got {len(names)}. Shortlist "
            "them with compare_rocs."
        )
    risks = probabilities.risks(cohort, options.percent, options.prevalence)
    sample = replace(samples.sample_of(cohort), scores=risks)
    prevalence = options.prevalence or sample.prevalence
    usual = default_thresholds(prevalence)
    thresholds = options.thresholds or usual
    extent = thresholds if len(thresholds) > 1 else [*thresholds, *usual]
    # Bins tell nothing of what lies between their edges.
    grid, places = stats.risk.benefit.with_drawn(
        sample, thresholds, extent, is_fine=not cohort.spans
    )
    decisions = stats.risk.benefit.Decisions(
        sample, grid, options.prevalence, options.confidence, options.conventional
    )
    rules = [decisions.rule(risk) for risk in risks]
    treat_all = decisions.treat_all()
    # A model has most to add where treating all and treating none are equally good.
    example = int(abs(grid[places] - prevalence).argmin())
    groups = Subgroups.of(cohort, sample)
    figures = {
        name: _subgroup(replace(decisions, sample=each, thresholds=grid[places]), example)
        for name, each in groups.with_both_classes.items()
    }
    rows = groups.rows(SubgroupBenefit, figures)
    return DecisionCurve(
        confidence=options.confidence,
        **points.prevalences(sample, options.prevalence),
        thresholds=thresholds,
        n_thresholds=len(thresholds),
        treat_all=treat_all[places].tolist(),
        curves=[_curve(*each, decisions, places) for each in zip(names, rules, strict=True)],
        differences=[
            _difference(names[0], name, decisions.difference(rules[0], rule), grid, places)
            for name, rule in zip(names[1:], rules[1:], strict=True)
        ],
        example=example,
        subgroups=rows,
        n_subgroups=len(rows),
        thresholds_given=options.thresholds is not None,
        drawn_thresholds=grid,
        drawn_treat_all=treat_all,
        warnings=[
            *([] if cohort.spans else notices.fitted_here(sample, names)),
            *_doubts(names, risks, sample, options.prevalence),
            *groups.warnings,
        ],
    )


def _curve(
    name: str, rule: stats.Ints, decisions: stats.risk.benefit.Decisions, places: list[int]
) -> BenefitCurve:
    checkpoint()
    benefit, avoided = decisions.net_benefit(rule), decisions.avoided(rule)
    # The first is the gain over treating none, and the second that over treating all.
    estimate, low, high = map(stats.risk.benefit.lesser_gain, benefit.figures, avoided.figures)
    grid = decisions.thresholds
    return BenefitCurve(
        name=name,
        net_benefit=_estimates(benefit, places),
        interventions_avoided=_estimates(avoided, places),
        better=_spans(estimate > 0, grid, places),
        clearly_better=_spans(low > 0, grid, places),
        clearly_worse=_spans(high < 0, grid, places),
        drawn=benefit,
    )


def _subgroup(decisions: stats.risk.benefit.Decisions, example: int) -> dict[str, Any]:
    checkpoint()
    bands = (decisions.net_benefit(decisions.rule(risk)) for risk in decisions.sample.scores)
    curves = [_estimates(band, range(len(decisions.thresholds))) for band in bands]
    return {
        "treat_all": decisions.treat_all()[example],
        "net_benefit": [curve[example] for curve in curves],
        "by_threshold": curves,
    }


def _difference(
    first: str,
    second: str,
    band: stats.cutoff.paired_rates.Band,
    grid: stats.Floats,
    places: list[int],
) -> Difference:
    checkpoint()
    return Difference(
        first=first,
        second=second,
        difference=_estimates(band, places),
        first_better=_spans(band.low > 0, grid, places),
        second_better=_spans(band.high < 0, grid, places),
        drawn=band,
    )


def _estimates(band: stats.cutoff.paired_rates.Band, places: Iterable[int]) -> list[Estimate]:
    return [Estimate.of(*band.at(place)) for place in places]


def _spans(holds: Any, grid: stats.Floats, places: list[int]) -> list[Span]:
    runs = [list(run) for is_true, run in groupby(places, holds.__getitem__) if is_true]
    return [Span(low=grid[run[0]], high=grid[run[-1]]) for run in runs]


def _doubts(
    names: list[str],
    risks: list[stats.Floats],
    sample: stats.Sample,
    prevalence: float | None,
) -> list[Notice]:
    """Signs that a score is not the risk which it is taken for."""
    share = prevalence or sample.prevalence
    backwards, off = [], []
    for name, risk in zip(names, risks, strict=True):
        of_positives, of_negatives = stats.risk.benefit.mean_risks(sample, risk)
        mean = stats.Confusion(of_positives, of_negatives).at_prevalence(share).flagged_share
        if of_positives < of_negatives * (1 - 1e-9):  # a constant risk differs by rounding alone
            backwards.append(name)
        elif _is_far(mean, share, math.inf if prevalence else sum(sample.units)):
            off.append(f"{wording.percent(mean)} for {name}")
    found = {}
    if backwards:
        found["below_chance"] = (
            f"On {wording.listing(backwards)}, positive cases have a lower mean risk than negative "
            "ones.",
            "If that is the probability of the other class, reverse its `direction`.",
        )
    if off:
        found["miscalibrated"] = (
            f"The mean predicted risk is {wording.listing(off)}, against a prevalence of "
            f"{wording.percent(share)}, which costs net benefit.",
            "calibration shows where the risks are off."
            + " If cases were sampled by outcome, give `prevalence`." * (prevalence is None),
        )
    return notices.listed(found)


def _is_far(mean: float, prevalence: float, size: float) -> bool:
    """Whether their odds differ twofold, and by more than a sample of this size would explain."""
    lesser, greater = sorted([mean * (1 - prevalence), prevalence * (1 - mean)])
    return greater > 2 * lesser and (mean - prevalence) ** 2 > 4 * mean * (1 - mean) / size
