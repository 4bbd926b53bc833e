"""Figures by subgroup, and the test of whether they differ."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import not_
from typing import Annotated, Any, Self, TypeVar

from pydantic import Field

from rocwise.plugin import (
    Advice,
    Capped,
    Cohort,
    Context,
    Detail,
    Estimate,
    InputError,
    Model,
    Notice,
    finite,
    wording,
)
from rocwise.plugin.options import SMALL_CLASS
from rocwise_analyses import stats
from rocwise_analyses.shared import notices, samples
from rocwise_analyses.stats.methods import Methods

MOST_GROUPS = 500
# A narrative names the figure of each of so many.
FEW_GROUPS = 3
# So many groups with no order are taken for a sample of centres.
FEWEST_CENTRES = 5
GROUP_ROWS = Capped(30)


class Subgroup(Model):
    """The figures of a subgroup with one class are undefined."""

    name: str
    n_positive: int
    n_negative: int
    n_censored: int = Field(0, exclude_if=not_, description="Before the horizon.")

    @property
    def sizes(self) -> str:
        return f"{self.n_positive:,} / {self.n_negative:,}"


class ClassesSubgroup(Model):
    """Of an outcome with many classes. Its figures are undefined if it lacks one."""

    name: str
    n_cases: int

    @property
    def sizes(self) -> str:
        return wording.count(self.n_cases)


class JointTest(Model):
    statistic: float | None
    df: int
    p_value: float | None
    methods: Detail[Methods] = ()

    @classmethod
    def of(cls, joint: stats.Joint | None) -> Self | None:
        if joint is None:
            return None
        statistic, df, p_value, methods = joint
        return cls(statistic=finite(statistic), df=df, p_value=finite(p_value), methods=methods)


class Trend(Model):
    slope: Estimate = Field(description="The change from one group to the next.")
    p_value: float


T = TypeVar("T")
RowT = TypeVar("RowT", bound=Subgroup)

# Values that a call without the role behind them, such as `group`, leaves out of its JSON.
IfMapped = Annotated[T, Field(exclude_if=not_)]
# A figure of a row, undefined unless it is given.
Figure = Annotated[Estimate, Field(default_factory=lambda: Estimate(estimate=None))]


@dataclass(frozen=True)
class Subgroups:
    """A sample for each value of `group`. There are none if that is not mapped."""

    samples: dict[str, stats.Sample]
    are_independent: bool
    warnings: list[Notice]
    # The rows of each, and its place if they have an order.
    members: dict[str, stats.Ints]
    places: dict[str, float]

    @classmethod
    def of(cls, cohort: Cohort, sample: stats.Sample, most: int = MOST_GROUPS) -> Self:
        rows = members(cohort, most)
        groups = {name: sample.subset(each) for name, each in rows.items()}
        places = dict(zip(rows, cohort.context.group_places, strict=False))
        short = [name for name, each in groups.items() if _ends_early(each)]
        groups = {name: each for name, each in groups.items() if name not in short}
        # Where all rows are of one class, no subgroup is to blame for it.
        sizes = {name: min(each.cases) for name, each in groups.items() if all(sample.cases)}
        is_apart = are_independent(cohort)
        return cls(groups, is_apart, cautions(sizes, is_apart, cohort.context, short), rows, places)

    @property
    def with_both_classes(self) -> dict[str, stats.Sample]:
        return {name: each for name, each in self.samples.items() if all(each.cases)}

    @property
    def parts(self) -> list[stats.roc.groups.Part]:
        return [
            stats.roc.groups.Part(self.members[name], each)
            for name, each in self.with_both_classes.items()
        ]

    def trend(
        self,
        figures: Mapping[str, T],
        test: Callable[[list[float], list[T]], stats.hypothesis.comparison.Difference | None],
    ) -> Trend | None:
        """None unless the groups are ordered and independent."""
        if not (self.places and self.are_independent):
            return None
        found = test([self.places[name] for name in figures], [*figures.values()])
        return found and Trend(slope=Estimate.of(*found.interval), p_value=found.p_value)

    def rows(self, row: type[RowT], figures: Mapping[str, Mapping[str, Any]]) -> list[RowT]:
        """From the fields of each subgroup that has any."""
        return [
            row(
                name=name,
                n_positive=each.cases[0],
                n_negative=each.cases[1],
                n_censored=each.frequency.sum() - sum(each.cases) if each.follow_up else 0,
                **figures.get(name, {}),
            )
            for name, each in self.samples.items()
        ]

    def test(self, joint: Callable[[], stats.Joint | None]) -> JointTest | None:
        return JointTest.of(joint()) if self.are_independent else None

    def test_of(self, measured: Iterable[stats.Measured], conventional: bool) -> JointTest | None:
        """That an area is the same in them all."""
        return self.test(lambda: stats.hypothesis.contrast.across([*measured], conventional))


def members(cohort: Cohort, most: int = MOST_GROUPS) -> dict[str, stats.Ints]:
    """The rows of each subgroup."""
    if cohort.group is None:
        return {}
    every_group = cohort.context.groups
    names = every_group[:-1] if cohort.context.has_ungrouped else every_group
    if len(names) > most:
        raise InputError(
            f"`{cohort.context.group}` has {len(names):,} values, and this tool takes at most "
            f"{most} groups. Map a coarser `group`, or choose some with `filter`. If it "
            "identifies subjects, map it as `cluster`."
        )
    return dict(zip(names, stats.arrays.rows_by_code(cohort.group, len(every_group)), strict=False))


def are_independent(cohort: Cohort) -> bool:
    """Whether there are subgroups to test against each other: no cluster may lie in two."""
    groups = len(cohort.context.groups) - cohort.context.has_ungrouped
    return cohort.group is not None and not samples.design_of(cohort).links(cohort.group, groups)


def cautions(
    smallest: Mapping[str, int], independent: bool, context: Context, short: Sequence[str] = ()
) -> list[Notice]:
    """From the size of each subgroup's smallest class, and those whose follow-up is too short."""
    found = {}
    if short:
        found["short_follow_up"] = (
            f"Nobody in {wording.listing(map(wording.quoted, short), most=6)} was followed to the "
            "horizon, so those rows count only in the overall figures."
        )
    sizes = [(wording.quoted(name), size) for name, size in smallest.items()]
    if lacking := wording.listing((name for name, size in sizes if size == 0), most=6):
        found["undefined_subgroup"] = (
            f"With a class absent from {lacking}, the figures are undefined there."
            if context.classes
            else f"With only one class in {lacking}, figures that need both are undefined there."
        )
    if small := [name for name, size in sizes if 0 < size < SMALL_CLASS]:
        found["small_subgroup"] = (
            f"The figures are rough for {wording.listing(small, most=6)}, with under "
            f"{SMALL_CLASS} cases in a class."
        )
    if context.group and not independent:
        found["dependent_subgroups"] = (
            f"Some clusters have rows in more than one {context.group}, so the subgroups "
            "are not independent and are not tested against each other."
        )
    return notices.listed(found)


def by_name(rows: Sequence[Subgroup | ClassesSubgroup], field: str) -> dict[str, Estimate]:
    return {row.name: getattr(row, field) for row in rows}


def verdict(
    subject: str,
    test: JointTest | None,
    confidence: float,
    context: Context,
    figures: Mapping[str, Estimate] | None = None,
    style: wording.Formatter = wording.number,
) -> str:
    """`subject` reads as in "the AUC". Of many subgroups that differ, the extremes are named."""
    each = _each_of_few(figures or {}, style)
    if test is None or test.p_value is None:
        return f"Whether {subject} differs by {context.group} cannot be tested here.{each}"
    p = wording.p_value(test.p_value)
    if test.p_value < 1 - confidence:
        ends = [] if each else _extremes(figures or {}, style)
        finding = f"There is evidence that {subject} differs by {context.group} ({p})"
        return f"{finding}, from {' to '.join(ends)}." if ends else f"{finding}.{each}"
    return (
        f"There is no clear evidence that {subject} differs by {context.group} ({p}), which "
        f"does not show that it is the same.{each}"
    )


def trend_sentences(
    subject: str, trend: Trend | None, confidence: float, context: Context
) -> list[str]:
    if trend is None:
        return []
    p = wording.p_value(trend.p_value)
    if trend.p_value >= 1 - confidence:
        return [f"There is no clear trend in {subject} along {context.group} ({p})."]
    way = "rises" if (trend.slope.estimate or 0) > 0 else "falls"
    return [f"Along {context.group}, {subject} {way} ({p} for trend)."]


def span(figures: Mapping[str, Estimate], style: wording.Formatter = wording.number) -> str:
    """As in `runs from 0.6 in "a" to 0.8 in "b"`; empty if no figure is defined."""
    ends = _extremes(figures, style)
    return f"{'runs from' if ends[1:] else 'is'} {' to '.join(ends)}" if ends else ""


def prevalence_remark(prevalence: float | None) -> str:
    """What follows a figure that depends on prevalence."""
    if prevalence:
        return " Each is at the given prevalence."
    return " Each is at its own prevalence, so they can differ for that alone."


def at_one_prevalence(prevalence: float | None, context: Context) -> list[str]:
    if not (prevalence and context.group):
        return []
    return [
        Advice(
            f"`prevalence` is applied within each {context.group}. If negatives were down-sampled "
            "at a known rate, derive a `weight` in `prepare` instead, so that each keeps its own."
        )
    ]


def _each_of_few(figures: Mapping[str, Estimate], style: wording.Formatter) -> str:
    named = [
        f'{wording.interval(each, style)} in "{name}"'
        for name, each in figures.items()
        if each.estimate is not None
    ]
    return f" It is {wording.listing(named)}." if named and len(figures) <= FEW_GROUPS else ""


def _ends_early(sample: stats.Sample) -> bool:
    return sample.follow_up is not None and not sample.follow_up.reaches_horizon


def _extremes(figures: Mapping[str, Estimate], style: wording.Formatter) -> list[str]:
    ranked = sorted((f.estimate, name) for name, f in figures.items() if f.estimate is not None)
    names = dict.fromkeys(name for _, name in ranked[:1] + ranked[-1:])
    return [f'{wording.interval(figures[name], style)} in "{name}"' for name in names]


def are_centres(rows: Sequence[Subgroup], context: Context) -> bool:
    """Whether a narrative is to speak of a new one."""
    return len(rows) >= FEWEST_CENTRES and not context.group_places
