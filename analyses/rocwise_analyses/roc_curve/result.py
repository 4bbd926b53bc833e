"""The options and values of roc_curve."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rocwise.plugin import (
    Detail,
    Estimate,
    Model,
    ResamplingOptions,
    Result,
)
from rocwise_analyses.common import grades
from rocwise_analyses.common.conventional import ConventionalOptions
from rocwise_analyses.common.points import Point, Prevalence
from rocwise_analyses.common.subgroups import GROUP_ROWS, JointTest, Subgroup
from rocwise_analyses.common.trace import Trace
from rocwise_analyses.stats.choices import AucMethod


class Options(ResamplingOptions, ConventionalOptions):
    ci_method: AucMethod = Field("delong_score", description="delong gives pROC's interval.")
    prevalence: Prevalence = None
    smooth: Literal["binormal"] | None = Field(None, description="Add a smoothed curve.")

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


class Binormal(Model):
    """sensitivity = Phi(a + b * Phi^-1(1 - specificity))"""

    a: float
    b: float
    auc: float


class SubgroupArea(Subgroup):
    auc: Estimate


class RocCurve(Result):
    auc: Estimate
    auc_se: float | None
    p_value: float | None = Field(description="Two-sided, against an AUC of 0.5.")
    band: grades.Band
    ci_method: AucMethod
    confidence: float
    prevalence: float | None = Field(description="For PPV, NPV and accuracy; null: the sample's.")
    youden: Point
    closest_topleft: Point
    binormal: Binormal | None
    subgroups: Annotated[list[SubgroupArea], GROUP_ROWS]
    n_subgroups: int
    heterogeneity: JointTest | None
    other_intervals: Detail[dict[str, Estimate]]
    mann_whitney_p: Detail[float | None]
    options: Detail[Options]
    trace: Detail[Trace]
    # Where `youden` and `closest_topleft` lie on the trace.
    marked: Detail[list[int]]
