"""The values of roc_curve."""

from typing import Annotated, Any

from pydantic import Field

from rocwise.plugin import Detail, Estimate, Model
from rocwise_analyses.roc_curve.options import Options
from rocwise_analyses.shared import grades
from rocwise_analyses.shared.points import AtPrevalence, Point
from rocwise_analyses.shared.replicates import Replicates
from rocwise_analyses.shared.subgroups import (
    GROUP_ROWS,
    Figure,
    IfMapped,
    JointTest,
    Subgroup,
    Trend,
)
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.choices import AucMethod, Focus


class Binormal(Model):
    """sensitivity = Phi(a + b * Phi^-1(1 - specificity))"""

    a: float
    b: float
    auc: float
    # Arrays of false positive rates, and of the sensitivity at each.
    drawn: Detail[Any]


class SubgroupArea(Subgroup):
    auc: Figure
    psi: float | None = Field(
        None,
        exclude_if=lambda psi: psi is None,
        description="Of ordered groups, against the first.",
    )


class Pooled(Model):
    """By random effects over the groups."""

    auc: Estimate
    prediction: Estimate = Field(description="The range of the true AUC in a new group.")


class OperatingPoint(Model):
    """The best rule that meets a target. The other rate's interval allows for that choice."""

    fixed: Focus
    target: float
    rule: str
    recommended: float | None
    sensitivity: Estimate
    specificity: Estimate


class Concordance(Model):
    """Of the order of events, up to the horizon."""

    harrell: Estimate
    uno: Estimate = Field(description="Does not depend on how the cases were censored.")


class AtHorizon(Model):
    horizon: float
    auc: Estimate
    n_events: int
    n_at_risk: int


class RocCurve(AtPrevalence):
    auc: Estimate
    auc_se: float | None
    p_value: float | None = Field(description="Two-sided, against an AUC of 0.5.")
    band: grades.Band
    ci_method: AucMethod
    confidence: float
    gini: Estimate = Field(description="2 AUC - 1.")
    ks: float | None = Field(description="The widest gap between the classes' distributions.")
    youden: Point | None = Field(
        description="Null with `reader` or `fold`, which have no one curve."
    )
    closest_topleft: Point | None
    operating_points: IfMapped[list[OperatingPoint]] = Field(default_factory=list)
    replicates: IfMapped[Replicates | None] = None
    adjusted_auc: IfMapped[Estimate | None] = Field(None, description="Within the groups.")
    pooled: IfMapped[Pooled | None] = None
    trend: IfMapped[Trend | None] = Field(None, description="Of the AUC, along ordered groups.")
    binormal: Binormal | None
    concordance: IfMapped[Concordance | None] = Field(None, description="With `time`.")
    by_horizon: IfMapped[list[AtHorizon]] = Field(default_factory=list)
    subgroups: Annotated[list[SubgroupArea], GROUP_ROWS]
    n_subgroups: int
    heterogeneity: JointTest | None
    other_intervals: Detail[dict[str, Estimate]]
    mann_whitney_p: Detail[float | None]
    options: Detail[Options]
    trace: Detail[Trace]
    # Where `youden` and `closest_topleft` lie on the trace.
    marked: Detail[list[int]]
    # Arrays of false positive rates, and of the lowest and highest sensitivity at each; or None.
    drawn_band: Detail[Any]
