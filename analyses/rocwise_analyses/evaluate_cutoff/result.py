"""The values of evaluate_cutoff."""

from typing import Annotated, Literal

from pydantic import Field

from rocwise.plugin import Detail, Estimate, Model
from rocwise_analyses.evaluate_cutoff.rules import Rule
from rocwise_analyses.shared.incidence import WithIncidence
from rocwise_analyses.shared.points import AtPrevalence, Point
from rocwise_analyses.shared.subgroups import (
    GROUP_ROWS,
    Figure,
    IfMapped,
    JointTest,
    Subgroup,
    Trend,
)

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


class Range(Model):
    rule: str
    n_positive: int
    n_negative: int
    share: Estimate = Field(description="Of all who are tested.")
    risk: Estimate = Field(description="Of being positive, for a case in it.")
    likelihood_ratio: Estimate


class Zone(Range):
    name: ZoneName


class PairedRate(Model):
    difference: Estimate = Field(description="First minus second.")
    only_first: int = Field(description="Cases that only the first test gets right.")
    only_second: int
    p_value: float | None = Field(description="McNemar's test.")


class Pair(PairedRate):
    first: str
    second: str
    rate: str
    p_adjusted: float | None = Field(description="By Holm's method, among the pairs of this rate.")


class Rates(Model):
    sensitivity: Estimate
    specificity: Estimate


class Indeterminate(Model):
    """The other figures leave these cases out."""

    n_positive: int
    n_negative: int
    share: Estimate
    best: Rates = Field(description="If they are all counted as right.")
    worst: Rates


class SubgroupRates(Rates, Subgroup):
    """The ratios are to the `reference` subgroup."""

    tp: int
    fp: int
    flagged_share: Figure
    ppv: Figure
    flagged_ratio: Figure
    ppv_ratio: Figure


class EvaluateCutoff(WithIncidence, AtPrevalence):
    confidence: float
    point: Point = Field(description="Of `cutoff`, the first score, or `rule_out`.")
    second_point: Point | None = Field(description="Of the second score, or `rule_in`.")
    points: IfMapped[list[Point]] = Field(default_factory=list, description="Of `cutoffs`.")
    in_practice: list[InPractice] = Field(description="For each point, given both classes.")
    aucs: list[float] = Field(description="Of each score over all cutoffs, given both classes.")
    score_ranges: dict[str, list[str]] = Field(description="The lowest and highest, as written.")
    zones: list[Zone]
    ranges: IfMapped[list[Range]] = Field(default_factory=list, description="Between `cutoffs`.")
    paired: dict[str, PairedRate] = Field(description="Sensitivity and specificity.")
    pairs: IfMapped[list[Pair]] = Field(
        default_factory=list, description="Of three or more scores."
    )
    indeterminate: IfMapped[Indeterminate | None] = None
    subgroups: Annotated[list[SubgroupRates], GROUP_ROWS]
    n_subgroups: int
    heterogeneity: dict[str, JointTest | None] = Field(description="Of each of those two rates.")
    reference: IfMapped[str | None] = Field(None, description="The largest subgroup.")
    trend: IfMapped[dict[str, Trend]] = Field(default_factory=dict)
    rules: Detail[list[Rule]]

    @property
    def rates(self) -> list[str]:
        """The names of those that are defined. With one class there is just one."""
        return [name for name in RATES if getattr(self.point, name).estimate is not None]

    @property
    def every_point(self) -> list[Point]:
        return self.points or [self.point, *([self.second_point] if self.second_point else [])]

    @property
    def is_tabled(self) -> bool:
        """Whether there are too many rules to set side by side, or to tell one by one."""
        return bool(self.ranges or self.pairs)
