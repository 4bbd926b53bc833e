"""What compare_rocs compares, and how."""

from __future__ import annotations

from functools import partial
from typing import Literal, Self

from pydantic import Field, model_validator

from rocwise.plugin import Binning, InputError, Label, wording
from rocwise_analyses import stats
from rocwise_analyses.shared import scanning
from rocwise_analyses.shared.regions import RegionOptions
from rocwise_analyses.stats.choices import Alternative

MeasureName = Literal[
    "auc",
    "partial_auc",
    "sensitivity_at_specificity",
    "specificity_at_sensitivity",
    "average_precision",
    "whole_curve",
]
Method = Literal[
    "delong", "bootstrap", "bootstrap_adjusted", "permutation", "jackknife", "readers", "folds"
]


class Options(RegionOptions):
    measure: MeasureName = "auc"
    method: Literal["delong", "bootstrap", "bootstrap_adjusted"] | None = Field(
        None,
        description="Default: by measure.",
    )
    at: float | None = Field(None, ge=0, le=1, description="For an _at_ measure.")
    alternative: Alternative = Field("two_sided", description="greater: first is better.")
    margin: float | None = Field(None, gt=0, lt=1, description="Of non-inferiority to `reference`.")
    reference: Label | None = Field(None, description="The standard; compare only with it.")

    @model_validator(mode="after")
    def _nothing_is_ignored_or_missing(self) -> Self:
        if self.measure != "partial_auc":
            self.refuse_ignored(
                "focus", "range_low", "range_high", needs='`measure: "partial_auc"`'
            )
        if not self.is_rate:
            self.refuse_ignored("at", needs="a `measure` such as `sensitivity_at_specificity`")
        elif self.at is None:
            raise InputError(f"`{self.measure}` needs `at`, the rate to hold fixed, such as 0.9.")
        if self.measure == "whole_curve":
            self.refuse_ignored("method", "margin", needs="another `measure`")
            if self.alternative != "two_sided":
                self.refuse_ignored("alternative", needs="another `measure`")
        elif self.measure == "average_precision":
            self.refuse_ignored("method", "margin", "resamples", "seed", needs="another `measure`")
        elif self.method == "delong" and self.measure != "auc":
            raise InputError("DeLong's test is for the whole AUC. Leave out `method`.")
        self.refuse_our_own("method", "bootstrap_adjusted")
        if self.used_method == "delong":
            self.refuse_ignored("resamples", "seed", needs='`method: "bootstrap"`')
        if (
            self.margin
            and self.sides != self.alternative
            and "alternative" in self.model_fields_set
        ):
            raise InputError("A test with `margin` is one-sided. Leave out `alternative`.")
        return self

    @property
    def is_rate(self) -> bool:
        return "_at_" in self.measure

    @property
    def has_region(self) -> bool:
        return self.is_rate or self.measure == "partial_auc"

    @property
    def used_method(self) -> Method:
        if self.measure == "whole_curve":
            return "permutation"
        if self.measure == "average_precision":
            return "jackknife"
        if self.method or self.measure == "auc":
            return self.method or "delong"
        return "bootstrap" if self.conventional else "bootstrap_adjusted"

    @property
    def sides(self) -> Alternative:
        return "greater" if self.margin and self.alternative == "two_sided" else self.alternative

    @property
    def alpha(self) -> float:
        """Non-inferiority is claimed when one end of the two-sided interval clears the margin."""
        return (1 - self.confidence) / (2 if self.margin else 1)

    @property
    def subject(self) -> str:
        """What is compared, as in "the difference in AUC"."""
        if self.is_rate:
            rate, _, fixed = self.measure.partition("_at_")
            return f"{rate} at {wording.level(self.at or 0)} {fixed}"
        if self.measure == "average_precision":
            return "average precision"
        return f"partial AUC over {self.region}" if self.measure == "partial_auc" else "AUC"

    @property
    def unit(self) -> float:
        """Numerics take a partial area as its mean height. This turns that into the area."""
        return self.region_measure().width if self.measure == "partial_auc" else 1

    def binning(self) -> Binning | None:
        if self.measure not in {"auc", "partial_auc"}:
            return None
        remark = "A difference of two areas, whole or partial, can move by twice that."
        return Binning(remark, probes=scanning.probes if self.used_method == "delong" else None)

    def compared(self, prevalence: float = 0.5) -> stats.Measure:
        """Only average precision depends on the prevalence."""
        if self.measure == "average_precision":
            return stats.roc.precision.AveragePrecision(prevalence=prevalence)
        if self.at is not None:
            is_sensitivity = self.measure == "sensitivity_at_specificity"
            focus: stats.choices.Focus = "specificity" if is_sensitivity else "sensitivity"
            return stats.Measure(focus, self.at, self.at)
        return self.region_measure() if self.measure == "partial_auc" else stats.roc.areas.AUC

    @property
    def style(self) -> wording.Formatter:
        return partial(wording.number, decimals=4 if self.measure == "partial_auc" else 3)
