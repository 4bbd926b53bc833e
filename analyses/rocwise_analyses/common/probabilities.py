"""Scores that must be predicted probabilities, because their size counts as well as their rank."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from rocwise.plugin import Cohort, Context, InputError, Scale, wording
from rocwise_analyses import stats

# Undoes the float error of arithmetic on a written number: 1 - 0.8 must be the 0.2 of a threshold.
DECIMALS = 15

Percent = Annotated[bool, Field(description="The scores are risks from 0 to 100, not 0 to 1.")]


def risks(cohort: Cohort, percent: bool = False) -> list[stats.arrays.Floats]:
    """Each score as the probability of the positive class. What is no probability is refused."""
    found = []
    for score, scale in zip(cohort.scores, cohort.context.scores, strict=True):
        _check(scale, float(score.min()), float(score.max()), percent)
        risk = (score / 100).round(DECIMALS) if percent else score
        found.append(risk if scale.sign > 0 else (1 - risk).round(DECIMALS))
    return found


def reading(context: Context) -> list[str]:
    """What a narrative must say of scores on which lower means positive."""
    if names := wording.listing((each.name for each in context.scores if each.sign < 0), most=4):
        return [f"The risk of {context.positive} was taken as the complement of {names}."]
    return []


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
