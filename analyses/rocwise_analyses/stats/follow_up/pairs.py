"""Sums over the pairs in which a case outscores a control of a higher level, in O(n log n).

The rows are put in order of score. Each bit of the level, from the highest, then splits every
group of rows in two, keeping that order, as in a wavelet matrix (Claude et al. 2015). A pair is
counted at the bit where its two levels part, by one running sum.
"""

from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats.arrays import Floats, Ints, running_total
from rocwise_analyses.stats.threads import Progress


class PairSums(NamedTuple):
    """For each row, a row of sums for each kind of weight."""

    # The weights of its controls, and of the cases whose control it is.
    as_case: Floats
    as_control: Floats


def comparable(level: Ints, cases: Floats, controls: Floats) -> PairSums:
    """Over all pairs in which the control has the higher level."""
    below, above = (
        running_total(np.array([np.bincount(level, each) for each in side]))
        for side in (cases, controls)
    )
    return PairSums((above[:, -1:] - above).take(level + 1, 1), below.take(level, 1))


def concordant(
    rank: Ints, level: Ints, cases: Floats, controls: Floats, progress: Progress
) -> PairSums:
    """Over those of them in which the case has the higher rank. A tie counts half."""
    bits = int(level.max()).bit_length()
    key = rank << bits | level
    order = key.argsort()
    key = key[order]
    cases, controls = cases.take(order, 1), controls.take(order, 1)
    as_case, as_control = _half_of_ties(key, bits, cases, controls)
    level = (key & (1 << bits) - 1).astype(np.int32)

    borders = np.array([0, len(level)])
    for bit in reversed(range(bits)):
        progress(1 - bit / bits)
        is_high = (level & 1 << bit).astype(bool)
        low, high = np.flatnonzero(~is_high), np.flatnonzero(is_high)
        split = np.concatenate([low, high])
        level, order = level[split], order[split]
        cases, controls, as_case, as_control = (
            each.take(split, 1) for each in (cases, controls, as_case, as_control)
        )
        # Where each group's low rows, and its high ones, begin among all such rows.
        low_borders = low.searchsorted(borders)
        high_borders = borders - low_borders
        passed = running_total(controls[:, len(low) :])
        as_case[:, : len(low)] += passed.take(low - np.arange(len(low)), 1)
        as_case[:, : len(low)] -= passed[:, high_borders[:-1]].repeat(np.diff(low_borders), 1)
        passed = running_total(cases[:, : len(low)])
        as_control[:, len(low) :] += passed[:, low_borders[1:]].repeat(np.diff(high_borders), 1)
        as_control[:, len(low) :] -= passed.take(high - np.arange(len(high)), 1)
        borders = np.concatenate([low_borders[:-1], len(low) + high_borders])

    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return PairSums(as_case.take(places, 1), as_control.take(places, 1))


def _half_of_ties(key: Ints, bits: int, cases: Floats, controls: Floats) -> PairSums:
    """Within a rank the levels rise, so a row's tied controls follow the rows of its own level."""
    is_new_rank = np.diff(key >> bits, prepend=-1) > 0
    if is_new_rank.all():
        return PairSums(np.zeros_like(controls), np.zeros_like(cases))

    def spans(is_new: np.ndarray) -> tuple[Ints, Ints]:
        borders = np.append(np.flatnonzero(is_new), len(key))
        return borders[:-1].repeat(np.diff(borders)), borders[1:].repeat(np.diff(borders))

    (rank_start, rank_end), (start, end) = spans(is_new_rank), spans(np.diff(key, prepend=-1) > 0)
    later, earlier = running_total(controls / 2), running_total(cases / 2)
    return PairSums(
        later.take(rank_end, 1) - later.take(end, 1),
        earlier.take(start, 1) - earlier.take(rank_start, 1),
    )
