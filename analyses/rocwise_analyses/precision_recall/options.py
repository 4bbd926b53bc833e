"""The options of precision_recall."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from rocwise_analyses.shared.conventional import ConventionalOptions
from rocwise_analyses.shared.points import Prevalence


class Options(ConventionalOptions):
    prevalence: Prevalence = None
    recalls: list[Annotated[float, Field(gt=0, le=1)]] = Field(
        [0.2, 0.5, 0.8, 0.95], min_length=1, max_length=10, description="Where to give precision."
    )
