"""The risk over time on each side of a rule."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from rocwise.plugin import Detail, Estimate, Model
from rocwise_analyses import stats
from rocwise_analyses.shared.subgroups import IfMapped


class Side(Model):
    name: str
    risk: Estimate = Field(description="By the horizon: 1 - Kaplan-Meier, or Aalen-Johansen.")
    at_risk: list[int]
    # Arrays of times, and of the risk by each.
    drawn: Detail[Any]


class Incidence(Model):
    times: list[float] = Field(description="Those of `at_risk`, the horizon last.")
    sides: list[Side]


class WithIncidence(Model):
    incidence: IfMapped[Incidence | None] = Field(None, description="With `time`.")

    @property
    def incidence_remark(self) -> str:
        """What follows the interpretation of a chart that shows it."""
        return bool(self.incidence) * (
            " The risk over time is estimated on each side of the rule alone, so with censoring it "
            "need not end at the predictive value."
        )


def of_sides(
    sample: stats.Sample, sides: Mapping[str, stats.Bools], confidence: float
) -> Incidence:
    """From the rows of each side, of a sample with follow-up. An empty side is left out."""
    assert sample.follow_up is not None
    ticks, found = stats.follow_up.incidence.ticks(sample.follow_up.horizon), []
    for name, rows in sides.items():
        if rows.any():
            own = stats.follow_up.incidence.of(sample.subset(rows.nonzero()[0]), ticks, confidence)
            risk, at_risk = Estimate.of(*own.at_horizon), own.at_risk.tolist()
            found.append(Side(name=name, risk=risk, at_risk=at_risk, drawn=(own.times, own.risks)))
    return Incidence(times=ticks.tolist(), sides=found)


def of_rule(
    sample: stats.Sample, point: int, confidence: float, threshold: float | None = None
) -> Incidence | None:
    """None without follow-up."""
    if sample.follow_up is None:
        return None
    flagged = sample.flagged(point, 0, threshold)
    return of_sides(sample, {"Flagged": flagged, "Not flagged": ~flagged}, confidence)
