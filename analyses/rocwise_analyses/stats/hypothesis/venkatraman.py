"""Permutation tests of whether two whole curves are the same.

Both need untied ranks. Ties are broken afresh for each permutation, in the observed statistic
too, so that the p-value does not hang on one arbitrary order.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats.arrays import Bools, Floats, Ints
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.resampling.plan import Plan

# The work of ranking and permuting one case, in the steps of a `Plan`.
STEPS_IN_A_ROW = 30


class Permuted(NamedTuple):
    statistic: float
    p_value: float


def of_pairs(
    samples: Sequence[Sample], pairs: Sequence[tuple[int, int]], plan: Plan
) -> list[Permuted]:
    """The pairs are of scores if there is one sample, and otherwise of samples."""
    sides = [[samples[0]] if len(samples) == 1 else [samples[i] for i in pair] for pair in pairs]
    plans = plan.shared([sum(sum(sample.cases) for sample in each) for each in sides])
    tests = []
    for pair, each, own in zip(pairs, sides, plans, strict=True):
        if not all(sample.allows_intervals for sample in each):
            tests.append(Permuted(np.nan, np.nan))
        elif len(each) == 1:
            tests.append(_paired(each[0], pair, own))
        else:
            tests.append(_unpaired(each[0], each[1], own))
    return tests


def _paired(sample: Sample, scores: Sequence[int], plan: Plan) -> Permuted:
    """Venkatraman and Begg (1996): each row swaps its two ranks by the toss of a coin."""
    steps = STEPS_IN_A_ROW * sum(sample.cases)
    plan.check(steps)
    positive, cells = _one_row_for_each_case(sample, scores)

    def distance(first: Bools, second: Bools) -> Floats:
        """The difference in errors between the two scores, summed over all ranks."""
        lead = np.cumsum(first.view(np.int8) - second.view(np.int8), axis=1)
        return np.asarray(2.0 * np.abs(lead).sum(axis=1))

    def chunk(rng: np.random.Generator, size: int) -> Floats:
        # Both scores share the luck of a tie, so that equal rankings stay equal.
        luck = rng.random((size, len(positive)))
        first, second = (_order(each, luck) for each in cells)
        swaps = rng.random(luck.shape) < 0.5
        # Each rank has two holders, one from each score. A coin says which goes ahead.
        is_ahead = rng.random(luck.shape) < 0.5
        is_first = np.stack([is_ahead, ~is_ahead], axis=-1)
        holders = np.where(is_first, first[..., None], second[..., None]).reshape(size, -1)
        joins_first = is_first.reshape(size, -1) ^ np.take_along_axis(swaps, holders, axis=1)
        labels = positive[holders]
        permuted = (labels[side].reshape(size, -1) for side in (joins_first, ~joins_first))
        return np.array([distance(positive[first], positive[second]), distance(*permuted)])

    return _judge(plan.run(chunk, steps, steps / 10))


def _unpaired(first: Sample, second: Sample, plan: Plan) -> Permuted:
    """Venkatraman (2000): rows change group within their class, on a scale common to both."""
    sizes = sum(first.cases), sum(second.cases)
    steps = 2 * STEPS_IN_A_ROW * sum(sizes)
    plan.check(steps)
    groups = [_one_row_for_each_case(sample, [0]) for sample in (first, second)]
    prevalence = sum(positive.sum() for positive, _ in groups) / sum(sizes)
    grid = (np.arange(sum(sizes)) + 0.5) / sum(sizes)
    is_first = np.arange(sum(sizes)) < sizes[0]

    def climb(labels: Bools) -> tuple[Floats, Floats]:
        """Down a ranking: the share flagged at the common prevalence, and the sensitivity."""
        tp, fp = (np.concatenate(([0], side.cumsum())) for side in (labels, ~labels))
        return prevalence * tp / tp[-1] + (1 - prevalence) * fp / fp[-1], tp / tp[-1]

    def distance(*rankings: Bools) -> float:
        one, other = (np.interp(grid, *climb(labels)) for labels in rankings)
        return float(2 * prevalence * np.abs(one - other).mean())

    def once(rng: np.random.Generator) -> tuple[float, float]:
        rankings = [
            positive[_order(cells[0], rng.random(len(positive)))] for positive, cells in groups
        ]
        flagged = [climb(labels)[0] for labels in rankings]
        places = np.concatenate([each[1:] + each[:-1] for each in flagged])
        order = _order(np.unique_inverse(places).inverse_indices, rng.random(len(places)))
        pooled, joins_first = np.concatenate(rankings)[order], is_first[order]
        for side in (pooled, ~pooled):
            joins_first[side] = rng.permutation(joins_first[side])
        return distance(*rankings), distance(pooled[joins_first], pooled[~joins_first])

    return _judge(plan.run(lambda rng, size: np.array([once(rng) for _ in range(size)]).T, steps))


def _one_row_for_each_case(sample: Sample, scores: Sequence[int]) -> tuple[Bools, list[Ints]]:
    """In an order that the order of the table cannot change."""
    cells = [sample.cells[score] for score in scores]
    order = np.lexsort([sample.positive, *cells])
    rows = np.repeat(order, sample.frequency[order])
    return sample.positive[rows], [each[rows] for each in cells]


def _order(cells: Ints, luck: Floats) -> Ints:
    return np.argsort(cells + luck, axis=-1)


def _judge(statistics: Floats) -> Permuted:
    observed, permuted = statistics
    as_large = np.count_nonzero(permuted >= observed * (1 - 1e-12))
    return Permuted(float(observed.mean()), (int(as_large) + 1) / (len(permuted) + 1))
