"""The values of optimism_correct."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import Field

from rocwise.plugin import Detail, Estimate
from rocwise_analyses.optimism_correct.options import Options
from rocwise_analyses.shared import targets
from rocwise_analyses.shared.choosing import CriterionName
from rocwise_analyses.shared.corrected import Corrected
from rocwise_analyses.shared.incidence import WithIncidence
from rocwise_analyses.shared.subgroups import GROUP_ROWS, IfMapped, Subgroup
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.methods import Methods


class CorrectedRate(Corrected):
    corrected_interval: Estimate = Field(description="For this very rule, on new cases.")


class SubgroupOptimism(Subgroup):
    """Of the subgroup's own best rule. Null if it has none."""

    rule: str | None = None
    youden_j: CorrectedRate | None = None
    sensitivity: CorrectedRate | None = None
    specificity: CorrectedRate | None = None


class OptimismCorrect(WithIncidence, targets.UnderTarget):
    criterion: CriterionName
    cutoff: float | None
    recommended: float | None
    rule: str
    youden_j: CorrectedRate
    sensitivity: CorrectedRate
    specificity: CorrectedRate
    ppv: CorrectedRate
    npv: CorrectedRate
    auc: Estimate
    confidence: float
    cutoff_interval: Estimate
    cutoff_interval_rules: list[str]
    same_rule_share: float | None = Field(description="Of resamples, that flag the same rows.")
    unreachable_share: float = Field(description="Of resamples, in which no rule met the target.")
    subgroups: IfMapped[Annotated[list[SubgroupOptimism], GROUP_ROWS]] = Field(default_factory=list)
    n_subgroups: IfMapped[int] = 0
    options: Detail[Options]
    trace: Detail[Trace]
    chosen: Detail[int]
    methods: Detail[Methods]
    # An array of the points that the resamples chose.
    rechosen: Detail[Any]

    def figures(self) -> dict[str, CorrectedRate]:
        return {
            "Youden J": self.youden_j,
            "Sensitivity": self.sensitivity,
            "Specificity": self.specificity,
            "PPV": self.ppv,
            "NPV": self.npv,
        }

    def corrected_by_subgroup(self, figure: str = "youden_j") -> dict[str, Estimate]:
        found = ((row.name, getattr(row, figure)) for row in self.subgroups)
        return {name: Estimate(estimate=each and each.corrected) for name, each in found}
