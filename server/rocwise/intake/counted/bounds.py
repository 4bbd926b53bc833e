"""Puts each score of a cohort at the edge of its bin, and bounds what that can change."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rocwise.intake.counted.bins import ends_of
from rocwise.plugin import Cohort
from rocwise.plugin.cohort import Bins
from rocwise.sources.parsing.columns import Floats


class ScoreBins(NamedTuple):
    """For each row: a number that rises with its bin, and the ends of its own scores."""

    key: np.ndarray
    low: Floats
    high: Floats


def binned(cohort: Cohort, scores: Sequence[ScoreBins], holds_means: bool) -> tuple[Cohort, Bins]:
    """A cohort that holds means keeps them. Otherwise its scores are the lowest of each row."""
    values, scales, sizes, bounds = [], [], [], []
    for scale, (key, lowest, highest) in zip(cohort.context.scores, scores, strict=True):
        bins, low, high = ends_of(key, lowest, highest)
        # A bin is flagged whole by the rule at its least suspicious value.
        held, far = (low, high)[:: scale.sign]
        values.append(held[bins])
        scales.append(replace(scale, reaches=dict(zip(held.tolist(), far.tolist(), strict=True))))
        sizes.append(len(low))
        groupings = [np.zeros_like(bins), *([] if cohort.group is None else [cohort.group])]
        bounds += [_bound(cohort, groups, bins, (low < high)[bins]) for groups in groupings]

    cohort = replace(cohort, spans=tuple((each.low, each.high) for each in scores))
    if holds_means:  # a pair in one bin then counts 0 or 1
        return cohort, Bins(count=min(sizes), auc_error_bound=2 * max(bounds))
    context = replace(cohort.context, scores=tuple(scales))
    facts = Bins(count=min(sizes), auc_error_bound=max(bounds))
    return replace(cohort, context=context, scores=tuple(values)), facts


def _bound(cohort: Cohort, groups: np.ndarray, bins: np.ndarray, is_wide: np.ndarray) -> float:
    """The largest of any group. A pair in one bin counts 1/2, where the truth is from 0 to 1."""
    assert cohort.count is not None
    sides = cohort.count * cohort.outcome, cohort.count * ~cohort.outcome
    _, firsts, cells = np.unique(
        groups * (bins.max() + 1) + bins, return_index=True, return_inverse=True
    )
    positives, negatives = (np.bincount(cells, side * is_wide) for side in sides)
    unranked = np.bincount(groups[firsts], positives * negatives)
    pairs = np.bincount(groups, sides[0]) * np.bincount(groups, sides[1])
    return float(np.max(unranked / np.maximum(pairs, 1)) / 2)
