"""The options of decision_curve."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field, field_validator

from rocwise_analyses.shared.conventional import ConventionalOptions
from rocwise_analyses.shared.points import Prevalence
from rocwise_analyses.shared.probabilities import Percent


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
