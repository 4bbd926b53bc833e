"""The values of evaluate_cutoff."""

from typing import Annotated, Literal

from pydantic import Field

from rocwise.plugin import Detail, Estimate, Model
from rocwise_analyses.evaluate_cutoff.rules import Rule
from rocwise_analyses.shared.incidence import WithIncidence
from rocwise_analyses.shared.points import AtPrevalence, Point
from rocwise_analyses.shared.subgroups import GROUP_ROWS, JointTest, Subgroup

RATES = "sensitivity", "specificity"
ZoneName = Literal["ruled out", "grey zone", "ruled in"]


class Expected(Model):
    """Whole counts that add up, among so many tested."""

    tested: int
    positive: int
    negative: int
    tp: int
    fn: int
    fp: int
    tn: int


class Predictive(Model):
    prevalence: float
    ppv: Estimate
    npv: Estimate


class InPractice(Model):
    n_at_cutoff: int = Field(description="Cases whose score equals the cutoff.")
    expected: Expected
    by_prevalence: list[Predictive]
    drawn: Detail[list[Predictive]]


class Zone(Model):
    name: ZoneName
    rule: str
    n_positive: int
    n_negative: int
    share: Estimate = Field(description="Of all who are tested.")
    risk: Estimate = Field(description="Of being positive, for a case in this zone.")
    likelihood_ratio: Estimate


class PairedRate(Model):
    difference: Estimate = Field(description="First minus second.")
    only_first: int = Field(description="Cases that only the first test gets right.")
    only_second: int
    p_value: float | None = Field(description="McNemar's test.")


class SubgroupRates(Subgroup):
    tp: int
    fp: int
    sensitivity: Estimate
    specificity: Estimate


class EvaluateCutoff(WithIncidence, AtPrevalence):
    confidence: float
    point: Point = Field(description="Of `cutoff`, the first score, or `rule_out`.")
    second_point: Point | None = Field(description="Of the second score, or `rule_in`.")
    in_practice: list[InPractice] = Field(description="For each point, given both classes.")
    aucs: list[float] = Field(description="Of each score over all cutoffs, given both classes.")
    score_ranges: dict[str, list[str]] = Field(description="The lowest and highest, as written.")
    zones: list[Zone]
    paired: dict[str, PairedRate] = Field(description="Sensitivity and specificity.")
    subgroups: Annotated[list[SubgroupRates], GROUP_ROWS]
    n_subgroups: int
    heterogeneity: dict[str, JointTest | None] = Field(description="Of each of those two rates.")
    rules: Detail[list[Rule]]

    @property
    def rates(self) -> list[str]:
        """The names of those that are defined. With one class there is just one."""
        return [name for name in RATES if getattr(self.point, name).estimate is not None]

    @property
    def points(self) -> list[Point]:
        return [self.point, *([self.second_point] if self.second_point else [])]
