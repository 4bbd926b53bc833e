"""A region of the curve: how a caller names it, and how much data it rests on."""

from __future__ import annotations

from typing import Self

from pydantic import Field, model_validator

from rocwise.plugin import InputError, Notice, ResamplingOptions, wording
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


def sparse(measure: stats.areas.Measure, *samples: stats.sample.Sample) -> list[Notice]:
    """Warn if few cases lie between the region's far bound and the nearer end of its axis."""
    is_specificity = measure.focus == "specificity"
    size = min(sample.units[is_specificity] for sample in samples)
    share = measure.width or min(measure.low, 1 - measure.low)
    if (resting := round(size * share)) >= SMALL_CLASS:
        return []
    noun = f"{'negative' if is_specificity else 'positive'} "
    noun += "case" if samples[0].cluster is None else "cluster"
    message = (
        f"This part of the curve rests on only {wording.count(max(1, resting), noun)}, so a "
        "single one can move the figure a long way."
    )
    return [Notice(code="sparse_region", message=message)]
