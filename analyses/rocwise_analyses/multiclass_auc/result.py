"""The values of multiclass_auc."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from rocwise.plugin import Capped, Detail, Estimate, Model, Result
from rocwise_analyses.shared import grades
from rocwise_analyses.shared.subgroups import (
    GROUP_ROWS,
    ClassesSubgroup,
    Figure,
    IfMapped,
    JointTest,
)


class Pair(Model):
    first: str
    second: str
    auc: Estimate
    # Against chance, before any allowance for the number of pairs.
    p_value: Detail[float]

    @property
    def name(self) -> str:
        return f'"{self.first}" against "{self.second}"'


class AgainstRest(Model):
    name: str
    cases: int
    auc: Estimate


class SubgroupClasses(ClassesSubgroup):
    auc: Figure


class MulticlassAuc(Result):
    auc: Estimate = Field(description="Hand and Till's: the mean over pairs of classes.")
    auc_se: float | None
    p_value: float | None = Field(description="Two-sided, against an AUC of 0.5.")
    band: grades.Band
    pairs: Annotated[list[Pair], Capped(28)] = Field(description="Lowest AUC first.")
    highest_pair: Pair
    n_pairs: int
    one_vs_rest: Annotated[list[AgainstRest], Capped(20)] = Field(description="In class_order.")
    one_vs_rest_mean: float
    n_classes: int
    n_cases: int
    confidence: float
    subgroups: IfMapped[Annotated[list[SubgroupClasses], GROUP_ROWS]] = Field(default_factory=list)
    n_subgroups: IfMapped[int] = 0
    heterogeneity: IfMapped[JointTest | None] = Field(None, description="Of the AUC.")
