"""A region of the curve: how a caller names it, and how much data it rests on."""

from __future__ import annotations

from typing import Self

from pydantic import Field, model_validator

from rocwise.plugin import Context, InputError, Model, Notice, ResamplingOptions, wording
from rocwise.plugin.options import SMALL_CLASS
from rocwise_analyses import stats
from rocwise_analyses.stats.choices import Focus

NARROWEST = 1e-6
BEFOREHAND = "The region must have been chosen before looking at the data."


class RegionOptions(ResamplingOptions):
    focus: Focus = Field("specificity", description="The axis of the region.")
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

    def region_measure(self) -> stats.areas.Measure:
        return stats.areas.Measure(self.focus, self.range_low, self.range_high)


class Region(Model):
    """The two bounds are equal for a rate at a fixed other."""

    focus: Focus
    low: float
    high: float
    rests_on: int = Field(description="Cases, or clusters, of the class on the focus axis.")

    @classmethod
    def of(cls, measure: stats.areas.Measure, *samples: stats.sample.Sample) -> Self:
        """Of several samples, the smallest counts."""
        resting = round(min(measure.rests_on(sample.units) for sample in samples))
        return cls(focus=measure.focus, low=measure.low, high=measure.high, rests_on=resting)

    def sparse(self, context: Context) -> list[Notice]:
        if self.rests_on >= SMALL_CLASS:
            return []
        side = "negative" if self.focus == "specificity" else "positive"
        resting = wording.count(self.rests_on, f"{side} {'cluster' if context.cluster else 'case'}")
        message = (
            f"This part of the curve rests on only {resting}, so one more could move the figures "
            "a long way, and a finding that only just shows is weak."
        )
        return [Notice(code="sparse_region", message=message)]
