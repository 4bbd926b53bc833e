"""Figures by subgroup, and the test of whether they differ."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from rocwise.plugin import (
    Capped,
    Card,
    ChartCard,
    Cohort,
    Context,
    Detail,
    Estimate,
    Model,
    Notice,
    TableCard,
    finite,
    wording,
)
from rocwise.plugin.options import SMALL_CLASS
from rocwise_analyses import stats
from rocwise_analyses.common import notices
from rocwise_analyses.stats.methods import Methods

GROUP_ROWS = Capped(30)


class Subgroup(Model):
    """The figures of a subgroup with one class are undefined."""

    name: str
    n_positive: int
    n_negative: int


class JointTest(Model):
    statistic: float | None
    df: int
    p_value: float | None
    methods: Detail[Methods] = ()

    @classmethod
    def of(cls, joint: stats.comparison.Joint | None) -> Self | None:
        if joint is None:
            return None
        statistic, df, p_value, methods = joint
        return cls(statistic=finite(statistic), df=df, p_value=finite(p_value), methods=methods)


def are_independent(cohort: Cohort, sample: stats.sample.Sample) -> bool:
    """Whether subgroups can be tested against each other: no cluster may lie in two."""
    if cohort.group is None:
        return False
    context = cohort.context
    return not sample.has_cluster_across(cohort.group, len(context.groups) - context.has_ungrouped)


def cautions(cohort: Cohort, sample: stats.sample.Sample, rows: Sequence[Subgroup]) -> list[Notice]:
    found = {}
    sizes = [(wording.quoted(row.name), min(row.n_positive, row.n_negative)) for row in rows]
    if all(sample.cases) and (one_class := [name for name, size in sizes if size == 0]):
        found["undefined_subgroup"] = (
            f"With only one class in {wording.listing(one_class, most=6)}, figures that need both "
            "are undefined there."
        )
    if small := [name for name, size in sizes if 0 < size < SMALL_CLASS]:
        found["small_subgroup"] = (
            f"The figures are rough for {wording.listing(small, most=6)}, with under "
            f"{SMALL_CLASS} cases in a class."
        )
    if rows and not are_independent(cohort, sample):
        found["dependent_subgroups"] = (
            f"Some clusters have rows in more than one {cohort.context.group}, so the subgroups "
            "are not independent and are not tested against each other."
        )
    return notices.listed(found)


def verdict(
    subject: str,
    test: JointTest | None,
    confidence: float,
    context: Context,
    figures: Mapping[str, Estimate] | None = None,
    style: wording.Formatter = wording.number,
) -> str:
    """`subject` reads as in "the AUC". Where subgroups differ, the extreme `figures` are named."""
    if test is None or test.p_value is None:
        return f"Whether {subject} differs by {context.group} cannot be tested here."
    p = wording.p_value(test.p_value)
    if test.p_value < 1 - confidence:
        extremes = _extremes(figures or {}, style)
        return f"There is evidence that {subject} differs by {context.group} ({p}){extremes}."
    return (
        f"There is no clear evidence that {subject} differs by {context.group} ({p}), which "
        "does not show that it is the same."
    )


def _extremes(figures: Mapping[str, Estimate], style: wording.Formatter) -> str:
    ranked = sorted((f.estimate, name) for name, f in figures.items() if f.estimate is not None)
    if not ranked:
        return ""
    low, high = (
        f'{wording.interval(figures[name], style)} in "{name}"'
        for _, name in (ranked[0], ranked[-1])
    )
    return f", from {low} to {high}"


def cards(
    subject: str,
    interpretation: str,
    rows: Sequence[Subgroup],
    figures: Mapping[str, Sequence[str]],
    forest: Callable[[], dict[str, Any]],
    context: Context,
) -> list[Card]:
    """A table with a column for each of the figures, and a forest plot."""
    title = f"{subject} by {context.group}"
    return [
        TableCard(
            id="subgroups",
            title=title,
            interpretation=interpretation,
            columns=[str(context.group), "Positive / negative", *figures],
            rows=[
                [row.name, f"{row.n_positive:,} / {row.n_negative:,}", *cells]
                for row, *cells in zip(rows, *figures.values(), strict=True)
            ],
            key=True,
        ),
        ChartCard(
            id="subgroup_forest",
            title=title,
            interpretation="Judge a difference by the test: overlapping intervals do not rule "
            "one out.",
            spec=forest,
        ),
    ]
