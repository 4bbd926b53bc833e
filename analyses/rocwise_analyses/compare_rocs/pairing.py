"""Which curves are compared with which, and the record of each test."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence

from rocwise.plugin import Estimate, find_label, finite
from rocwise_analyses import stats
from rocwise_analyses.compare_rocs.options import Options
from rocwise_analyses.compare_rocs.result import SHOWN, Comparison

Pair = tuple[int, int]


def of(names: list[str], reference: str | None) -> list[Pair]:
    if reference is None:
        return list(itertools.combinations(range(len(names)), 2))
    second = find_label(reference, names, "reference")
    return [(first, second) for first in range(len(names)) if first != second]


def scaled(interval: stats.Interval, options: Options) -> Estimate:
    unit = options.unit
    return Estimate.of(*interval.map(lambda each: each * unit))


def comparisons(
    names: list[str],
    pairs: list[Pair],
    tests: list[stats.hypothesis.comparison.Difference],
    options: Options,
    covariance: Callable[[int, int], float] = lambda *_: float("nan"),
) -> list[Comparison]:
    adjusted = stats.hypothesis.comparison.holm([test.p_value for test in tests])
    return [
        Comparison(
            first=names[first],
            second=names[second],
            difference=scaled(test.interval, options),
            statistic=finite(test.statistic),
            p_value=finite(test.p_value),
            p_adjusted=finite(p_adjusted),
            covariance=finite(covariance(first, second) * options.unit**2),
            non_inferior=p_adjusted < options.alpha if options.margin else None,
        )
        for (first, second), test, p_adjusted in zip(pairs, tests, adjusted, strict=True)
    ]


def order_shown(found: Sequence[Comparison]) -> list[int]:
    """As given, unless they are too many to show: then the smallest p-values come first."""
    order = [*range(len(found))]
    return (
        sorted(order, key=lambda at: _or_last(found[at].p_value))
        if len(found) > SHOWN.most
        else order
    )


def significant(found: Sequence[Comparison], options: Options) -> int:
    return sum(_or_last(each.p_adjusted) < options.alpha for each in found)


def _or_last(p_value: float | None) -> float:
    return 2 if p_value is None else p_value
