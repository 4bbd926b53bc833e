"""The values of optimal_cutoff."""

from typing import Annotated, Any

from pydantic import Field

from rocwise.plugin import Capped, Detail, Estimate, Model
from rocwise_analyses.optimal_cutoff.options import Options
from rocwise_analyses.shared.choosing import CriterionName
from rocwise_analyses.shared.incidence import WithIncidence
from rocwise_analyses.shared.points import Point
from rocwise_analyses.shared.subgroups import GROUP_ROWS, IfMapped, JointTest, Subgroup
from rocwise_analyses.shared.targets import UnderTarget
from rocwise_analyses.shared.trace import Trace


class NearOptimal(Model):
    """The observed cutoffs that do almost as well. It is no confidence interval."""

    count: int
    low: float | None
    high: float | None
    rules: list[str] = Field(description="The most and the least sensitive of them.")
    points: Detail[tuple[int, int]]


class CostRow(Model):
    """The most sensitive of the rules that cost least at one ratio."""

    cost_ratio: float
    cutoff: float | None
    rule: str
    tp: int
    fp: int
    sensitivity: Detail[float]
    specificity: Detail[float]
    n_optima: int


class SubgroupCutoff(Subgroup):
    """`rule` is the subgroup's own optimum. Its rates are those of the rule for all rows."""

    rule: str | None
    cutoff_interval: Estimate
    sensitivity_at_overall: float | None
    specificity_at_overall: float | None
    flagged_at_overall: float | None
    interval_rules: Detail[list[str]]
    drawn: Detail[Estimate]


class OptimalCutoff(WithIncidence, UnderTarget):
    criterion: CriterionName
    confidence: float
    optima: Annotated[list[Point], Capped(6)] = Field(description="Most sensitive first; apparent.")
    n_optima: int
    f1: float = Field(description="Of the first optimum.")
    cost_saved: float | None = Field(
        description="For cost and accuracy: as a share of the cost of the cheaper trivial rule."
    )
    amount_caught: IfMapped[float | None] = Field(
        None, description="The share of the positives' `amount`."
    )
    near_optimal: NearOptimal | None
    cutoff_interval: Estimate
    cutoff_interval_rules: list[str]
    unreachable_share: float = Field(description="Of resamples, in which no rule met the target.")
    auc: Estimate
    youden_cost_ratio: float = Field(description="The cost ratio that Youden's index implies.")
    cost_table: Annotated[list[CostRow], Capped(24)]
    subgroups: Annotated[list[SubgroupCutoff], GROUP_ROWS]
    n_subgroups: int
    heterogeneity: JointTest | None = Field(description="Of the rates of the overall rule.")
    options: Detail[Options]
    trace: Detail[Trace]
    # An array of where all the optima lie on the trace.
    best: Detail[Any]
    drawn_interval: Detail[Estimate]
