"""The values of calibration."""

from __future__ import annotations

from typing import Any

from pydantic import Field

from rocwise.plugin import Detail, Estimate, Model, Result


class RiskGroup(Model):
    lowest: float
    highest: float
    cases: int
    events: int
    predicted: float
    observed: Estimate
    departs: bool = Field(description="Observed differs from predicted, after Bonferroni.")


class Calibration(Result):
    observed_over_expected: Estimate
    observed_rate: float
    mean_predicted: float
    intercept: Estimate = Field(description="With the slope fixed at 1. Under 0: risks too high.")
    slope: Estimate = Field(description="Under 1: risks too extreme.")
    brier: Estimate
    brier_baseline: float = Field(description="Of giving every case the observed rate.")
    scaled_brier: float = Field(description="0 at that baseline, and 1 if perfect.")
    auc: float
    n_certain: int = Field(description="Risks of exactly 0 or 1: not in the slope.")
    n_certain_wrong: int
    risk_groups: list[RiskGroup]
    confidence: float
    # A stats.calibration.Forecast, from which the chart takes its curve and histogram.
    forecast: Detail[Any]
