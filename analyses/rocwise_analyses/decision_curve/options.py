"""The options of decision_curve."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field, field_validator

from rocwise.plugin import Binning
from rocwise_analyses.shared.conventional import ConventionalOptions
from rocwise_analyses.shared.points import Prevalence
from rocwise_analyses.shared.probabilities import Percent

# The default thresholds are the first multiples of a step that suits the prevalence.
DEFAULT_STEPS = [0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 1e-4, 1e-5]
DEFAULT_THRESHOLDS = 19


def default_thresholds(prevalence: float) -> list[float]:
    step = next((each for each in DEFAULT_STEPS if each <= prevalence / 2), DEFAULT_STEPS[-1])
    return [round(step * multiple, 6) for multiple in range(1, DEFAULT_THRESHOLDS + 1)]


class Options(ConventionalOptions):
    thresholds: list[Annotated[float, Field(ge=1e-9, le=1 - 1e-9)]] | None = Field(
        None,
        min_length=1,
        max_length=100,
        description="Risks from which one would act, such as [0.05, 0.1, 0.2].",
    )
    prevalence: Prevalence = None
    percent: Percent = False

    @field_validator("thresholds")
    @classmethod
    def _rising(cls, thresholds: list[float] | None) -> list[float] | None:
        return thresholds and sorted(set(thresholds))

    def binning(self) -> Binning:
        """The prevalence is not yet known, so every default threshold is an edge."""
        risks = {0, *(self.thresholds or ())}
        if len(self.thresholds or ()) < 2:
            risks.update(*(default_thresholds(2 * step) for step in DEFAULT_STEPS))
        risks |= {1 - each for each in risks}  # for a score on which lower means positive
        edges = [
            float(round(100 * each, 13) if self.percent else round(each, 15)) for each in risks
        ]
        remark = "No bin straddles a threshold, so every figure is exact."
        return Binning(remark, edges, holds_means=True, only_edges=True)
