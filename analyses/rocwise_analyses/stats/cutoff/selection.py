"""Repeats the whole choice of a cutoff in bootstrap resamples and in training splits."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats.arrays import ROUNDING, Floats, Ints
from rocwise_analyses.stats.curve import Curve
from rocwise_analyses.stats.cutoff import search
from rocwise_analyses.stats.cutoff.blocks import Blocks
from rocwise_analyses.stats.cutoff.criteria import Criterion
from rocwise_analyses.stats.cutoff.search import Ranges, Resamples
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.resampling import clusters, weighted
from rocwise_analyses.stats.resampling.clusters import RESAMPLES_SIDE_BY_SIDE
from rocwise_analyses.stats.resampling.plan import STEPS_IN_A_CHUNK, Plan
from rocwise_analyses.stats.resampling.units import STEPS_IN_A_BINOMIAL, training_size
from rocwise_analyses.stats.resampling.weighted import Weighted

# Past this share of resamples without an answer, the rest are the lucky ones and mislead.
MOST_UNREACHABLE = 0.2
# NumPy's hypergeometric takes no larger class.
LARGEST_URN = 10**9 - 1

# Of `drawn` cases from two neighbouring ranges of these sizes, how many lie in the first.
Split = Callable[[Ints, Ints, Ints], Ints]


class Reselections(NamedTuple):
    """One entry for each resample in which some cutoff met the target."""

    # The midpoint between the resample's own neighbouring values; infinite for a trivial rule.
    threshold: Floats
    # Where that threshold lies on the curve of the data.
    point: Ints
    # Rows of sensitivity and specificity: in the resample, in all the data, and in the rest.
    inside: Floats
    overall: Floats
    outside: Floats
    unreachable: int

    @property
    def unreachable_share(self) -> float:
        return self.unreachable / (self.unreachable + len(self.point))

    @property
    def is_representative(self) -> bool:
        return self.unreachable_share <= MOST_UNREACHABLE

    @property
    def optimism(self) -> Floats:
        """The mean of each rate in its resample less that in the data (Harrell et al. 1996)."""
        return self._mean(self.inside - self.overall)

    @property
    def held_out(self) -> Floats:
        """Meaningful for training splits only."""
        return self._mean(self.outside[:, np.isfinite(self.outside).all(axis=0)])

    def share_choosing(self, point: int) -> float:
        """Of all resamples, those whose rule flags the same rows as this point."""
        return np.count_nonzero(self.point == point) / (self.unreachable + len(self.point))

    def _mean(self, rates: Floats) -> Floats:
        return rates.mean(axis=1) if self.is_representative and rates.size else np.full(2, np.nan)


def reselect_each(
    samples: list[Sample], criterion_for: Callable[[Sample], Criterion], plan: Plan
) -> list[Reselections | None]:
    """Independent bootstraps within one budget; None where a class is too small for one."""
    plans = plan.shared([_steps(sample) for sample in samples])
    return [
        reselect(sample, criterion_for(sample), own) if sample.allows_intervals else None
        for sample, own in zip(samples, plans, strict=True)
    ]


def reselect(
    sample: Sample, criterion: Criterion, plan: Plan, held_out: bool = False
) -> Reselections:
    """Choose the cutoff afresh in each bootstrap resample, or else in each training split."""
    curve = sample.curve
    # The ranges alive at once number about the cube root of the points, or more on pure noise.
    in_memory = 8 * curve.last ** (1 / 3) + 240
    draw: Callable[[np.random.Generator, int], Resamples]
    if sample.design.is_simple:
        draw = partial(_training_splits if held_out else _bootstraps, curve)
    elif sample.design.is_weighted:
        draw = partial(_weighted, Weighted(sample), held_out)
        in_memory += len(sample.positive) / 2
    else:
        draw = partial(Blocks(sample).draw, training=held_out)
        in_memory = min(
            in_memory + len(sample.positive) / 20, STEPS_IN_A_CHUNK / RESAMPLES_SIDE_BY_SIDE
        )

    def chunk(rng: np.random.Generator, size: int) -> Floats:
        resamples = draw(rng, size)
        choices = search.choose(resamples, criterion, curve.last)
        return np.array([*choices, resamples.positives, resamples.negatives], dtype=np.float64)

    return _judge(curve, plan.run(chunk, _steps(sample), in_memory))


def _steps(sample: Sample) -> float:
    points = sample.curve.last
    searching = 8 * STEPS_IN_A_BINOMIAL * math.log2(points + 1) * (1 + math.sqrt(points) / 40)
    if sample.design.is_weighted:
        return searching + weighted.steps_of(sample)
    return (
        searching
        if sample.design.is_simple
        else searching + clusters.steps_of(sample, [points // 4])
    )


def _weighted(source: Weighted, held_out: bool, rng: np.random.Generator, size: int) -> Resamples:
    (tp, fp), (tp_at, fp_at) = source.running_masses(rng, size, held_out)[0], source.places[0]

    def look_up(ranges: Ranges, point: Ints) -> tuple[Floats, Floats]:
        return tp[ranges.resample, tp_at[point]], fp[ranges.resample, fp_at[point]]

    return Resamples(tp[:, -1], fp[:, -1], look_up)


def _bootstraps(curve: Curve, rng: np.random.Generator, size: int) -> Resamples:
    def with_replacement(first: Ints, second: Ints, drawn: Ints) -> Ints:
        return rng.binomial(drawn, first / np.maximum(first + second, 1))

    return _drawn_lazily(curve, with_replacement, *_sizes(curve), size)


def _training_splits(curve: Curve, rng: np.random.Generator, size: int) -> Resamples:
    sizes = [training_size(cases) for cases in _sizes(curve)]
    return _drawn_lazily(curve, partial(without_replacement, rng), sizes[0], sizes[1], size)


def _sizes(curve: Curve) -> tuple[int, int]:
    return int(curve.positives), int(curve.negatives)


def without_replacement(rng: np.random.Generator, first: Ints, second: Ints, drawn: Ints) -> Ints:
    """Hypergeometric: of `drawn` cases from two urns of these sizes, those from the first."""
    is_huge = np.maximum(first, second) > LARGEST_URN
    if not is_huge.any():
        return rng.hypergeometric(first, second, drawn)
    result = np.empty_like(drawn)
    result[~is_huge] = rng.hypergeometric(first[~is_huge], second[~is_huge], drawn[~is_huge])
    # Keep each case by a coin toss, then add or take back the few by which the total is off.
    # They are so few among billions that drawing them with replacement makes no difference.
    first, second, drawn = first[is_huge], second[is_huge], drawn[is_huge]
    kept_first, kept_second = rng.binomial([first, second], drawn / (first + second))
    missing = drawn - kept_first - kept_second
    pool = np.where(
        missing > 0, [first - kept_first, second - kept_second], [kept_first, kept_second]
    )
    moved = rng.binomial(np.abs(missing), pool[0] / np.maximum(pool.sum(axis=0), 1))
    result[is_huge] = (kept_first + np.sign(missing) * moved).clip(
        np.maximum(drawn - second, 0), np.minimum(first, drawn)
    )
    return result


def _drawn_lazily(
    curve: Curve, split: Split, positives: int, negatives: int, size: int
) -> Resamples:
    def draw(ranges: Ranges, point: Ints) -> tuple[Ints, Ints]:
        def flagged(in_data: Ints, at_start: Ints, at_end: Ints) -> Ints:
            middle = in_data[point]
            halves = middle - in_data[ranges.start], in_data[ranges.end] - middle
            return at_start + split(*halves, at_end - at_start)

        return (
            flagged(curve.tp, ranges.tp_start, ranges.tp_end),
            flagged(curve.fp, ranges.fp_start, ranges.fp_end),
        )

    return Resamples(np.full(size, positives), np.full(size, negatives), draw)


def threshold_at(curve: Curve, point: int) -> float:
    """The midpoint between the scores on either side of a point; infinite at the two ends."""
    return float(_midpoints(curve, np.array(point), np.array(point)))


def _midpoints(curve: Curve, first: Ints, last: Ints) -> Floats:
    """Between the lowest score flagged at `first` and the highest not flagged at `last`."""
    lowest_flagged = curve.values[np.maximum(first - 1, 0)]
    highest_unflagged = curve.values[np.minimum(last, curve.last - 1)]
    with np.errstate(invalid="ignore"):  # between the two infinities, any number will do
        midpoint = np.nan_to_num(
            lowest_flagged / 2 + highest_unflagged / 2, posinf=np.inf, neginf=-np.inf
        )
    return np.select([first == 0, last == curve.last], [np.inf, -np.inf], midpoint)


def _judge(curve: Curve, chosen: Floats) -> Reselections:
    """Apply each resample's rule to the data."""
    is_reached = chosen[0] >= 0
    tp, fp, _, _, positives, negatives = chosen[:, is_reached]
    first, last = chosen[2:4, is_reached].astype(np.int64)
    threshold = _midpoints(curve, first, last)
    between = curve.points_of(threshold).clip(first, last)
    point = np.select([first == 0, last == curve.last], [0, curve.last], between)

    right_inside, sizes_inside = np.array([tp, negatives - fp]), np.array([positives, negatives])
    right = np.array([curve.tp[point], curve.negatives - curve.fp[point]])
    sizes = np.array([[curve.positives], [curve.negatives]])
    left_over = np.where(sizes - sizes_inside > ROUNDING * sizes, sizes - sizes_inside, np.nan)
    outside = (right - right_inside) / left_over
    unreachable = int(np.count_nonzero(~is_reached))
    return Reselections(
        threshold, point, right_inside / sizes_inside, right / sizes, outside, unreachable
    )
