"""The values of compare_rocs."""

from typing import Annotated, Any

from pydantic import Field

from rocwise.plugin import Capped, Detail, Estimate, Model, Result
from rocwise_analyses.compare_rocs.options import MeasureName, Method, Options
from rocwise_analyses.shared.regions import BestRule, Region
from rocwise_analyses.shared.replicates import Replicates
from rocwise_analyses.shared.subgroups import GROUP_ROWS, Figure, IfMapped, JointTest, Subgroup
from rocwise_analyses.stats.choices import Alternative
from rocwise_analyses.stats.methods import Methods

SHOWN = Capped(15)


class YoudenPoint(Model):
    """Apparent figures."""

    recommended: float | None
    rule: str
    sensitivity: Estimate
    specificity: Estimate


class ComparedCurve(Model):
    name: str
    rank: int
    n_positive: int
    n_negative: int
    auc: Estimate
    value: Estimate = Field(description="Of the measure that is compared.")
    youden: YoudenPoint | None = Field(description="Null with `reader` or `fold`.")
    best_rule: BestRule | None = Field(description="If no cutoff gives the rate in `value`.")
    # A Trace, unless the curve is a mean over readers or folds.
    trace: Detail[Any] = None


class Comparison(Model):
    first: str
    second: str
    difference: Estimate = Field(description="First minus second. The interval is unadjusted.")
    statistic: float | None
    p_value: float | None
    p_adjusted: float | None
    covariance: float | None = Field(description="Null if unpaired.")
    non_inferior: bool | None = Field(description="After Holm's adjustment; null without margin.")
    df: IfMapped[float | None] = Field(None, description="With `reader` or `fold`.")
    methods: Detail[Methods] = ()


class SubgroupDifference(Subgroup):
    difference: Figure
    p_value: float | None = None


class CompareRocs(Result):
    measure: MeasureName
    method: Method
    region: Region | None
    paired: bool
    alternative: Alternative
    margin: float | None
    confidence: float
    curves: Annotated[list[ComparedCurve], SHOWN] = Field(
        description="In the order given; the best first if there are over 15."
    )
    n_curves: int
    comparisons: Annotated[list[Comparison], SHOWN] = Field(
        description="In the order given; the smallest p-values first if there are over 15."
    )
    n_comparisons: int
    n_significant: int = Field(description="After Holm's adjustment.")
    omnibus: JointTest | None
    whole_auc: Annotated[list[Comparison], Capped(3)] = Field(
        description="The same pairs by whole AUC, if another measure is compared."
    )
    subgroups: Annotated[list[SubgroupDifference], GROUP_ROWS]
    n_subgroups: int
    heterogeneity: JointTest | None
    replicates: IfMapped[Replicates | None] = None
    options: Detail[Options]
    # True if the curves are of groups of rows, and not of scores on the same rows.
    by_group: Detail[bool] = False
