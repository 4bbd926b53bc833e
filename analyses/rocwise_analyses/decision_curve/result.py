"""The values of decision_curve."""

from typing import Annotated, Any, TypeVar

from pydantic import Field

from rocwise.plugin import Capped, Detail, Estimate, Model
from rocwise_analyses.shared.points import AtPrevalence
from rocwise_analyses.shared.subgroups import GROUP_ROWS, IfMapped, Subgroup

T = TypeVar("T")

# An item for each threshold.
ByThreshold = Annotated[list[T], Capped(25)]


class Span(Model):
    """A run of neighbouring thresholds."""

    low: float
    high: float


Spans = Annotated[list[Span], Capped(8)]


class BenefitCurve(Model):
    name: str
    net_benefit: ByThreshold[Estimate]
    interventions_avoided: ByThreshold[Estimate] = Field(
        description="For each case, against treating all."
    )
    better: Spans = Field(description="Where its estimate beats both treating all and none.")
    clearly_better: Spans = Field(description="Where its intervals do too.")
    clearly_worse: Spans = Field(description="Where an interval shows that one of them beats it.")
    # A Band on the drawn thresholds.
    drawn: Detail[Any]


class Difference(Model):
    """The net benefit of `first` minus that of `second`."""

    first: str
    second: str
    difference: ByThreshold[Estimate]
    first_better: Spans = Field(description="Where the interval lies above 0.")
    second_better: Spans
    drawn: Detail[Any]


class SubgroupBenefit(Subgroup):
    """At the threshold `example`, and at `prevalence` or else the subgroup's own."""

    treat_all: float | None = None
    net_benefit: list[Estimate] = Field(default_factory=list, description="Of each score.")
    # For each score, at every threshold.
    by_threshold: Detail[list[list[Estimate]]] = Field(default_factory=list)


class DecisionCurve(AtPrevalence):
    confidence: float
    thresholds: ByThreshold[float]
    n_thresholds: int
    treat_all: ByThreshold[float]
    treat_none: float = 0
    curves: list[BenefitCurve]
    differences: list[Difference]
    example: int = Field(description="The position of the threshold that the narrative explains.")
    subgroups: IfMapped[Annotated[list[SubgroupBenefit], GROUP_ROWS]] = Field(default_factory=list)
    n_subgroups: IfMapped[int] = 0
    thresholds_given: Detail[bool]
    # Arrays of the finer thresholds of the chart, and of the net benefit of treating all there.
    drawn_thresholds: Detail[Any]
    drawn_treat_all: Detail[Any]

    @property
    def best(self) -> int:
        """The position of the score with the most net benefit at the threshold `example`."""
        benefits = [curve.net_benefit[self.example].estimate or 0 for curve in self.curves]
        return benefits.index(max(benefits))

    def by_subgroup(self, score: int) -> dict[str, Estimate]:
        undefined = Estimate(estimate=None)
        return {
            row.name: row.net_benefit[score] if row.net_benefit else undefined
            for row in self.subgroups
        }
