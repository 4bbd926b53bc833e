"""The values of calibration."""

from __future__ import annotations

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from rocwise.plugin import Detail, Estimate, Model, Result
from rocwise_analyses.shared.subgroups import (
    GROUP_ROWS,
    Figure,
    IfMapped,
    JointTest,
    Subgroup,
    Trend,
)

Verdict = Literal["calibrated", "unclear", "slightly_off", "off", "unknown"]
Fault = Literal["too_high", "too_low", "too_extreme", "too_timid", "backwards", "uneven"]


class RiskGroup(Model):
    lowest: float
    highest: float
    cases: int
    events: int
    predicted: float
    observed: Estimate
    departs: bool = Field(description="Observed differs from predicted, after Bonferroni.")
    # Its term of Pearson's statistic.
    surprise: Detail[float]


class Drawn(NamedTuple):
    """What the chart shows beside the risk groups."""

    # The mean predicted and the observed risk in each window of the moving average.
    curve: list[tuple[float, Estimate]]
    # The highest risk on the axes, and whether most cases lie far under it.
    top: float
    is_crowded: bool
    # Arrays: the borders of the histogram's bars, and the positives and negatives in each.
    bounds: Any
    counts: Any


class SubgroupCalibration(Subgroup):
    observed_rate: float | None = None
    mean_predicted: float | None = None
    observed_over_expected: Figure
    intercept: Figure
    slope: Figure
    brier: Figure


class Pooled(Model):
    """By random effects over the groups."""

    mean: Estimate
    prediction: Estimate = Field(description="The range of the true figure in a new group.")


class Calibration(Result):
    verdict: Verdict
    faults: list[Fault] = Field(description="Empty unless `test` rejects.")
    test: JointTest | None = Field(description="That the risks are right over their whole range.")
    observed_over_expected: Estimate
    prevalence: IfMapped[float | None] = Field(None, description="The classes were weighted to it.")
    observed_rate: float
    mean_predicted: float
    intercept: Estimate = Field(description="With the slope fixed at 1. Under 0: risks too high.")
    slope: Estimate = Field(description="Under 1: risks too extreme.")
    brier: Estimate
    brier_baseline: float = Field(description="Of giving every case the observed rate.")
    scaled_brier: float | None = Field(description="0 at that baseline, and 1 if perfect.")
    auc: float | None
    n_certain: int = Field(description="Risks of exactly 0 or 1: not in the slope.")
    n_certain_wrong: int
    risk_groups: list[RiskGroup]
    confidence: float
    subgroups: IfMapped[Annotated[list[SubgroupCalibration], GROUP_ROWS]] = Field(
        default_factory=list
    )
    n_subgroups: IfMapped[int] = 0
    heterogeneity: IfMapped[JointTest | None] = Field(
        None, description="That risks are off by as much, on average, in every subgroup."
    )
    pooled: IfMapped[dict[str, Pooled]] = Field(default_factory=dict)
    trend: IfMapped[Trend | None] = Field(
        None, description="Of the intercept, along ordered groups."
    )
    drawn: Detail[Drawn]
