"""Scores that must be predicted probabilities, because their size counts as well as their rank."""

from __future__ import annotations

import math
from typing import Annotated

from pydantic import Field

from rocwise.plugin import Cohort, Context, InputError, Scale, wording
from rocwise_analyses import stats
from rocwise_analyses.shared import samples

# Undoes the float error of arithmetic on a written number: 1 - 0.8 must be the 0.2 of a threshold.
DECIMALS = 15
# On a log scale, halfway between the events that percentages and that fractions would predict.
_TOO_MANY_EVENTS = 10
_BY_CHANCE = 0.001

Percent = Annotated[bool, Field(description="The scores are risks from 0 to 100, not 0 to 1.")]


def risks(
    cohort: Cohort, percent: bool = False, prevalence: float | None = None
) -> list[stats.Floats]:
    """Each score as the probability of the positive class. What is no probability is refused."""
    found = []
    for score, scale in zip(cohort.scores, cohort.context.scores, strict=True):
        _check(scale, float(score.min()), float(score.max()), percent)
        if percent and score.max() <= 1:
            _refuse_fractions(cohort, score, scale, prevalence)
        risk = (score / 100).round(DECIMALS) if percent else score
        found.append(risk if scale.sign > 0 else (1 - risk).round(DECIMALS))
    return found


def reading(context: Context) -> list[str]:
    """What a narrative must say of scores on which lower means positive."""
    if names := wording.listing((each.name for each in context.scores if each.sign < 0), most=4):
        return [f"The risk of {context.positive} was taken as the complement of {names}."]
    return []


def _refuse_fractions(
    cohort: Cohort, score: stats.Floats, scale: Scale, prevalence: float | None
) -> None:
    """Risks that are all under 1% may be true of a rare outcome, but not of a common one."""
    context, cases = cohort.context, cohort.context.n_cases
    rate = prevalence or context.n_positive / cases
    events = cases * (rate if scale.sign > 0 else 1 - rate)
    design = samples.design_of(cohort)
    total = len(score) if design.mass is None else design.mass.sum()
    if context.weight and not prevalence:
        share = float(design.weighted(cohort.outcome).sum() / total)
        events = cases * (share if scale.sign > 0 else 1 - share)
    expected = cases * float(design.weighted(score).sum() / total) / 100
    if not 0 < _TOO_MANY_EVENTS * expected < events:
        return
    # Chernoff's bound on the upper tail of a Poisson count.
    if events - expected - events * math.log(events / expected) < math.log(_BY_CHANCE):
        raise InputError(
            f"With `percent: true`, `{scale.name}` would put every risk at 1% or less, but the "
            f"observed rate is {wording.percent(events / cases)}. These look like probabilities "
            "from 0 to 1: leave out `percent`."
        )


def _check(scale: Scale, lowest: float, highest: float, percent: bool) -> None:
    if scale.ordinal:
        raise InputError(
            f"`{scale.name}` is made of ordered labels, and this tool needs a predicted "
            "probability. Map the risk of each label as the score, or use roc_curve."
        )
    if scale.words:
        raise InputError(
            f"`{scale.name}` holds {wording.quoted(min(scale.words.values()))}, which is no exact "
            "probability. Map a column of unrounded probabilities as the score."
        )
    if lowest >= 0 and highest <= (100 if percent else 1):
        return
    remedy = "Map a model's predicted probability as the score. For a marker, use roc_curve."
    if lowest >= 0 and highest <= 100:
        remedy = f"If these are risks in percent, set `percent: true`. Otherwise: {remedy}"
    raise InputError(
        f"`{scale.name}` runs from {wording.exact(lowest)} to {wording.exact(highest)}, and a "
        f"probability lies between 0 and {'100%' if percent else 1}. {remedy}"
    )
