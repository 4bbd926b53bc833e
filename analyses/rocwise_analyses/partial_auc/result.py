"""The values of partial_auc."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from rocwise.plugin import Detail, Estimate, Result
from rocwise_analyses.partial_auc.options import Options
from rocwise_analyses.shared import regions
from rocwise_analyses.shared.subgroups import GROUP_ROWS, Figure, IfMapped, JointTest, Subgroup
from rocwise_analyses.shared.trace import Trace


class SubgroupRegion(Subgroup):
    area: Figure
    standardized: Figure
    rests_on: int = 0


class PartialAuc(Result):
    region: regions.Region
    area: Estimate
    area_se: float | None
    chance_area: float
    max_area: float
    standardized: Estimate = Field(description="McClish's: 0.5 is chance and 1 is perfect.")
    mean_rate: Estimate = Field(description="The mean of the other rate over the region.")
    auc: Estimate = Field(description="Of the whole curve.")
    positives_in_region: int
    negatives_in_region: int
    confidence: float
    subgroups: IfMapped[Annotated[list[SubgroupRegion], GROUP_ROWS]] = Field(default_factory=list)
    n_subgroups: IfMapped[int] = 0
    heterogeneity: IfMapped[JointTest | None] = Field(None, description="Of the partial area.")
    options: Detail[Options]
    trace: Detail[Trace]
