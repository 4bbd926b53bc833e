"""The options of partial_auc."""

from __future__ import annotations

from typing import Self

from pydantic import Field, model_validator

from rocwise_analyses.shared import regions
from rocwise_analyses.stats.choices import RegionMethod


class Options(regions.RegionOptions):
    ci_method: RegionMethod = Field("score", description="percentile gives pROC's interval.")

    @model_validator(mode="after")
    def _asks_for_one_method(self) -> Self:
        self.refuse_our_own("ci_method", "score")
        return self
