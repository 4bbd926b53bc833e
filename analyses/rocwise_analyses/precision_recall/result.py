"""The values of precision_recall."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from rocwise.plugin import Detail, Estimate, Model
from rocwise_analyses.shared.points import AtPrevalence
from rocwise_analyses.shared.subgroups import GROUP_ROWS, Figure, IfMapped, JointTest, Subgroup
from rocwise_analyses.shared.trace import Trace


class AtRecall(Model):
    """The strictest rule that reaches a recall."""

    target: float
    rule: str
    recommended: float | None = Field(description="The cutoff to use.")
    tp: int
    fp: int
    recall: Estimate
    precision: Estimate
    flagged_share: float
    point: Detail[int]


class Tenth(Model):
    """Of all cases, from the most suspect."""

    capture: float = Field(description="The share of all positives in it and those before.")
    lift: float = Field(description="That, over the share of all cases.")
    rate: float = Field(description="The share of its own cases that is positive.")
    amount_capture: float | None = Field(None, exclude_if=lambda value: value is None)


class SubgroupPrecision(Subgroup):
    """At `prevalence`, or else at the subgroup's own."""

    average_precision: Figure
    baseline: float | None = None
    auc: float | None = None


class PrecisionRecall(AtPrevalence):
    average_precision: Estimate
    baseline: float = Field(description="The prevalence, which is the precision of chance.")
    lift: float = Field(description="Average precision over the baseline.")
    at_recall: list[AtRecall]
    gains: list[Tenth]
    auc: float = Field(description="Of the ROC curve.")
    confidence: float
    subgroups: IfMapped[Annotated[list[SubgroupPrecision], GROUP_ROWS]] = Field(
        default_factory=list
    )
    n_subgroups: IfMapped[int] = 0
    heterogeneity: IfMapped[JointTest | None] = Field(
        None, description="Of the ROC AUC, which does not depend on prevalence."
    )
    trace: Detail[Trace]
