"""The values of calibration."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import Field

from rocwise.plugin import Detail, Estimate, Model, Result
from rocwise_analyses.common.subgroups import JointTest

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


class Calibration(Result):
    verdict: Verdict
    faults: list[Fault] = Field(description="Empty unless `test` rejects.")
    test: JointTest | None = Field(description="That the risks are right over their whole range.")
    observed_over_expected: Estimate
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
    # A stats.calibration.Forecast, from which the chart takes its curve and histogram.
    forecast: Detail[Any]
