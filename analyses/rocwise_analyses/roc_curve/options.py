"""The options of roc_curve."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rocwise.plugin import Binning, ResamplingOptions
from rocwise_analyses.shared import scanning
from rocwise_analyses.shared.conventional import ConventionalOptions
from rocwise_analyses.shared.points import AMONG_BINS, Prevalence
from rocwise_analyses.stats.choices import AucMethod

Rates = Annotated[
    list[Annotated[float, Field(gt=0, le=1)]] | None, Field(min_length=1, max_length=6)
]


class Options(ResamplingOptions, ConventionalOptions):
    ci_method: AucMethod = Field("delong_score", description="delong gives pROC's interval.")
    prevalence: Prevalence = None
    smooth: Literal["binormal"] | None = Field(None, description="Add a smoothed curve.")
    specificities: Rates = Field(None, description="Give TPR at these 1 - FPR.")
    sensitivities: Rates = None
    horizons: list[Annotated[float, Field(gt=0)]] | None = Field(
        None, min_length=1, max_length=20, description="With time: more AUCs."
    )

    @model_validator(mode="after")
    def _nothing_is_ignored(self) -> Self:
        if self.ci_method != "bootstrap":
            self.refuse_ignored("resamples", "seed", needs='`ci_method: "bootstrap"`')
        self.refuse_our_own("ci_method", "delong_score")
        return self

    @property
    def used_method(self) -> AucMethod:
        return (
            "delong" if self.conventional and self.ci_method == "delong_score" else self.ci_method
        )

    def binning(self) -> Binning | None:
        if self.smooth:
            return None
        is_plain = not (self.specificities or self.sensitivities or self.ci_method == "bootstrap")
        return replace(AMONG_BINS, probes=scanning.probes if is_plain else None)
