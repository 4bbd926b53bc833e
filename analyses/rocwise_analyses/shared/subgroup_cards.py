"""The table and the forest plot of figures by subgroup."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from rocwise.plugin import Card, ChartCard, Context, Estimate, Model, TableCard, tabulated, wording
from rocwise_analyses.shared.charts import course, forest
from rocwise_analyses.shared.subgroups import ClassesSubgroup, Subgroup


def cards(
    subject: str,
    interpretation: str,
    rows: Sequence[Subgroup | ClassesSubgroup],
    figures: Mapping[str, Sequence[str]],
    spec: Callable[[], dict[str, Any]],
    context: Context,
    export: Callable[[], Mapping[str, Sequence[Any]]] | None = None,
    is_tested: bool = True,
) -> list[Card]:
    """A table with a column for each of the figures, and a chart. None if there are no rows."""
    if not rows:
        return []
    title = f"{subject} by {context.group}"
    sizes = "Cases" if context.classes else "Positive / negative"
    if context.follow_up and context.follow_up.censored:
        censored = [wording.count(getattr(row, "n_censored", 0)) for row in rows]
        figures = {"Censored earlier": censored, **figures}
    return [
        TableCard(
            id="subgroups",
            title=title,
            interpretation=interpretation,
            columns=[str(context.group), sizes, *figures],
            rows=[
                [row.name, row.sizes, *cells]
                for row, *cells in zip(rows, *figures.values(), strict=True)
            ],
            key=True,
            export=export or tabulated(rows),
        ),
        ChartCard(
            id="subgroup_forest",
            title=title,
            interpretation="Judge a difference by the test: overlapping intervals do not rule "
            "one out."
            if is_tested
            else "Differences between subgroups are not tested here.",
            spec=spec,
        ),
    ]


def with_course_first(found: list[Card], context: Context) -> list[Card]:
    """Along months, the chart of the groups is the one to send, and so goes first."""
    course = [card for card in found if card.id == "subgroup_forest" and context.group_places]
    return [found[0], *course, *(card for card in found[1:] if card not in course)]


def intervals(
    rows: Sequence[Model], field: str, style: wording.Formatter = wording.number
) -> list[str]:
    """A column of the table."""
    return [wording.interval(getattr(row, field), style) for row in rows]


def forest_of(
    figures: Mapping[str, Estimate],
    title: str,
    confidence: float | None,
    overall: Estimate,
    context: Context,
    null: float | None = None,
) -> Callable[[], dict[str, Any]]:
    """Or for groups that have an order, a line."""
    if context.group_places:
        return partial(course.draw, figures, title, confidence, overall, context)
    return partial(forest.forest, [*figures.items()], title, confidence, overall, null)
