"""A region of the curve: how a caller names it, and how much data it rests on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from pydantic import Field, model_validator

from rocwise.plugin import Context, InputError, Model, Notice, ResamplingOptions, wording
from rocwise.plugin.options import SMALL_CLASS
from rocwise_analyses import stats
from rocwise_analyses.shared import points
from rocwise_analyses.shared.conventional import ConventionalOptions
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.choices import Focus

NARROWEST = 1e-6
MOST_LIKELY_FPR = 0.3
# A rate that lies further than this above the best rule's is one that no cutoff gives.
GAP_WORTH_TELLING = 0.005
BEFOREHAND = "The region must have been chosen before looking at the data."


class RegionOptions(ResamplingOptions, ConventionalOptions):
    focus: Focus = Field("specificity", description="Axis of the range.")
    range_low: float = Field(0.9, ge=0, le=1)
    range_high: float = Field(1, ge=0, le=1)

    @model_validator(mode="after")
    def _region_has_width(self) -> Self:
        if self.range_high - self.range_low < NARROWEST:
            raise InputError(
                f"`range_low` ({wording.exact(self.range_low)}) must be under `range_high` "
                f"({wording.exact(self.range_high)}). Both are values of {self.focus}; a false "
                "positive rate of 0 to 0.1 is specificity 0.9 to 1."
            )
        return self

    @property
    def region(self) -> str:
        return f"{self.focus} {wording.level(self.range_low)} to {wording.level(self.range_high)}"

    def meant_as_rate(self) -> list[Notice]:
        """Nobody uses a score only where its specificity is lowest."""
        if self.focus != "specificity" or self.range_low or self.range_high > MOST_LIKELY_FPR:
            return []
        message = f"The region is {self.region}, where nearly everyone is flagged."
        advice = (
            f"If a false positive rate up to {wording.level(self.range_high)} was meant, send "
            "`range_low` as 1 minus that, and `range_high` as 1."
        )
        return [Notice(code="region_may_be_fpr", message=message, advice=advice, opens=True)]

    def region_measure(self) -> stats.Measure:
        return stats.Measure(self.focus, self.range_low, self.range_high)


class Region(Model):
    """The two bounds are equal for a rate at a fixed other."""

    focus: Focus
    low: float
    high: float
    rests_on: int = Field(description="Cases, or clusters, of the class on the focus axis.")

    @classmethod
    def of(cls, measure: stats.Measure, *samples: stats.Sample) -> Self:
        """Of several samples, the smallest counts."""
        resting = round(min(measure.rests_on(sample.units) for sample in samples))
        return cls(focus=measure.focus, low=measure.low, high=measure.high, rests_on=resting)

    @classmethod
    def at_target(cls, target: stats.roc.targets.Target, found: stats.roc.targets.AtTarget) -> Self:
        """Where the curve meets the target."""
        place = found.focus_rate
        return cls(
            focus=target.focus, low=place, high=place, rests_on=max(1, round(found.rests_on))
        )

    def sparse(self, context: Context) -> list[Notice]:
        if self.rests_on >= SMALL_CLASS:
            return []
        side = "negative" if self.focus == "specificity" else "positive"
        resting = wording.count(self.rests_on, f"{side} {'cluster' if context.cluster else 'case'}")
        message = (
            f"This part of the curve rests on only {resting}, so one more could move the figures "
            "a long way."
        )
        return [Notice(code="sparse_region", message=message)]


class BestRule(Model):
    """The best rule that exists, where the curve meets a target only between two cutoffs."""

    rule: str
    sensitivity: float
    specificity: float

    @classmethod
    def short_of(cls, found: stats.roc.targets.AtTarget, trace: Trace) -> Self | None:
        if found.interval.estimate - found.of_best_rule <= GAP_WORTH_TELLING:
            return None
        curve, point = trace.curve, found.best_point
        return cls(
            rule=trace.cut(point).rule,
            sensitivity=curve.tp[point] / curve.positives,
            specificity=1 - curve.fp[point] / curve.negatives,
        )

    @property
    def phrase(self) -> str:
        return f"{self.rule}, with {points.bare_rates_phrase(self.sensitivity, self.specificity)}"


def interpolated(rules: Sequence[BestRule]) -> list[Notice]:
    if not rules:
        return []
    best = wording.listing((each.phrase for each in rules), "and", most=3)
    message = (
        "The rate at the target is interpolated between two values of the score, and no cutoff "
        f"gives it. The best that meets the target is {best}."
    )
    return [Notice(code="interpolated_rate", message=message)]
