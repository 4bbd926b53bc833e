"""Puts each score of a cohort at the edge of its bin, and bounds what that can change."""

from dataclasses import replace

import numpy as np

from rocwise.intake.counted.bins import ends_of
from rocwise.plugin import Cohort
from rocwise.plugin.cohort import Bins
from rocwise.sources.parsing.columns import Floats


def binned(cohort: Cohort, bins: np.ndarray, high: Floats) -> tuple[Cohort, Bins]:
    """Each row comes with its bin and its highest value; its score is its lowest."""
    bins, low, high = ends_of(bins, cohort.scores[0], high)
    scale = cohort.context.score
    # A bin is flagged whole by the rule at its least suspicious value.
    held, far = (low, high)[:: scale.sign]
    scale = replace(scale, reaches=dict(zip(held.tolist(), far.tolist(), strict=True)))

    is_wide = (low < high)[bins]
    everyone = np.zeros_like(bins)
    groupings = [everyone] if cohort.group is None else [everyone, cohort.group]
    facts = Bins(
        count=len(low),
        auc_error_bound=max(_bound(cohort, groups, bins, is_wide) for groups in groupings),
    )
    context = replace(cohort.context, scores=(scale,))
    return replace(cohort, context=context, scores=(held[bins],)), facts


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
