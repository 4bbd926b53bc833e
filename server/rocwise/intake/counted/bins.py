"""Has the engine sort a score into fine bins, each with its lowest and highest value.

A first scan counts the scores by order of magnitude. From it comes a broken line that spreads them
evenly over the bins. Subtraction, multiplication and flooring keep the order of floats, so no
two bins overlap.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from rocwise.intake.codes import looks_like_code
from rocwise.sources.databases.source import (
    DatabaseSource,
    Expression,
    array_of,
    by_stretch,
    number,
    place_among,
    repeats_of,
)
from rocwise.sources.parsing.columns import Floats

MOST_BINS = 2**16
FEWEST_BINS = 2**8
# A result's columns. A bin is one place among the cuts and one step on the line.
PLACE, STEP, LOW, HIGH, MEAN = "place", "step", "low", "high", "mean"

_STEPS_PER_E_FOLD = 16
# So large that even the least float has a positive size.
_SIZE_OF_ONE = 1_000 * _STEPS_PER_E_FOLD
_MOST_SURVEYED = 1_000_000
# The shares of the scores at which the line may bend: closer in the tails, where they thin out.
_TAIL = 2.0 ** -np.arange(7, 17, 2)
_BENDS = np.concatenate([_TAIL, np.arange(1, 25) / 24, 1 - _TAIL])
# A bin with this many times its due is crowded. The fullest get a stretch of the line each.
_CROWDED = 16
_MOST_SINGLED_OUT = 16
_MOST_SCANS = 3
_ENDS = 4


class Binned(NamedTuple):
    counts: pa.Table
    # The place plus the step of each of the table's rows. It rises from bin to bin.
    key: Expression


@dataclass(frozen=True)
class Binner:
    source: DatabaseSource
    rows: Expression
    score: str
    outcome: str
    # The other columns to count by, with the outcome.
    labels: Sequence[str]
    # Values that get a bin to themselves.
    cuts: Sequence[float]
    holds_means: bool = False

    def counted(self, bins: int, most: int) -> Binned | None:
        """About so many bins for each combination of labels, or None if that passes `most`."""
        values = self.rows[self.score]
        found = self._scan(_magnitude(values), [self.outcome], self.cuts, _MOST_SURVEYED)
        for _ in range(_MOST_SCANS):
            if found is None or (seen := _Histogram.of(found.counts, self.outcome)) is None:
                break
            # With the extremes apart, the range of the binned scores is the true one.
            # So is a likely code for missing, which must not hide in a bin of real scores.
            codes = filter(looks_like_code, [*seen.low[:_ENDS], *seen.high[-_ENDS:]])
            cuts = [*self.cuts, *map(float, [seen.low[0], seen.high[-1], *codes])]
            found = self._scan(seen.line(values, bins), self.labels, cuts, most)
            finer = found and _Histogram.of(found.counts, self.outcome)
            if finer is None or finer.crowding() < _CROWDED / bins:
                break
        return found

    def _scan(
        self, step: Expression, labels: Sequence[str], cuts: Sequence[float], most: int
    ) -> Binned | None:
        place = place_among(self.rows[self.score], [-math.inf, *cuts, math.inf])
        rows = self.rows.mutate(**{PLACE: place, STEP: step})
        summaries = summaries_of(rows[self.score], with_mean=self.holds_means)
        counts = self.source.counted(rows, [PLACE, STEP, *labels], most, **summaries)
        return None if counts is None else Binned(counts, place.cast("int32") + step.cast("int32"))


def summaries_of(values: Expression, with_mean: bool, prefix: str = "") -> dict[str, Expression]:
    found = {LOW: values.min(), HIGH: values.max()} | ({MEAN: values.mean()} if with_mean else {})
    return {prefix + name: each for name, each in found.items()}


def bin_of_each(counts: pa.Table) -> np.ndarray:
    """The `key` of each row's bin."""
    return np.asarray(array_of(counts, PLACE).astype(np.int64) + array_of(counts, STEP))


def ends_of(bins: np.ndarray, low: Floats, high: Floats) -> tuple[np.ndarray, Floats, Floats]:
    """The bins numbered afresh from 0, and the lowest and highest value in each."""
    distinct, numbers = np.unique_inverse(bins)
    lowest, highest = np.full(len(distinct), np.inf), np.full(len(distinct), -np.inf)
    np.minimum.at(lowest, numbers, low)
    np.maximum.at(highest, numbers, high)
    return numbers, lowest, highest


def _magnitude(values: Expression) -> Expression:
    """Rises with the value, by its distance from 0 or, as probabilities crowd there too, from 1."""
    import ibis

    def size(distance: Expression) -> Expression:
        return (distance.ln() * _STEPS_PER_E_FOLD).floor() + _SIZE_OF_ONE

    return ibis.cases(
        ((values == 0) | (values.abs() == number(math.inf)), 0),
        (values < 0, -size(-values)),
        (values <= 0.5, size(values)),
        (values < 1, 2 * _SIZE_OF_ONE - size(1 - values)),
        (values >= 1, _SIZE_OF_ONE + size(values)),
        else_=0,
    )


@dataclass(frozen=True)
class _Histogram:
    """Of the finite scores, rising."""

    low: Floats
    high: Floats
    # Each class weighs the same, so that a rare one is resolved as finely as a common one.
    share: Floats

    @classmethod
    def of(cls, counts: pa.Table, outcome: str) -> Self | None:
        low, high = (array_of(counts, end, null=np.nan) for end in (LOW, HIGH))
        if not (used := np.isfinite(low)).any():
            return None
        encoded = counts[outcome].combine_chunks().dictionary_encode(null_encoding="encode")
        classes, rows = encoded.indices.to_numpy()[used], repeats_of(counts)[used]
        bins, low, high = ends_of(bin_of_each(counts)[used], low[used], high[used])
        weights = np.bincount(bins, rows / np.bincount(classes, rows)[classes])
        return cls(low, high, weights / weights.sum())

    def crowding(self) -> float:
        """The chance that two scores drawn at random share a bin that has several values."""
        return float(np.sum(self.share[self.low < self.high] ** 2))

    def line(self, values: Expression, bins: int) -> Expression:
        """The step of each value, on a line with about so many steps."""
        import ibis

        # However many rows tie at one value, they need only one bin.
        need = np.where(self.low < self.high, self.share, np.minimum(self.share, 1 / bins))
        need /= need.sum()
        fullest = np.argsort(-self.share, kind="stable")[:_MOST_SINGLED_OUT]
        fullest = fullest[self.share[fullest] > _CROWDED / bins]
        bends = np.concatenate([need.cumsum().searchsorted(_BENDS) + 1, fullest, fullest + 1])
        starts = np.unique(np.append(bends[bends < len(need)], 0)).tolist()

        ends, results, first = [], [], 0
        for start, stop in zip(starts, [*starts[1:], len(need)], strict=True):
            low, high = self.low[start].item(), self.high[stop - 1].item()
            steps = math.ceil(bins * need[start:stop].sum())
            slope = steps / (high - low) if low < high else 0
            step = ibis.literal(first)
            if 0 < slope < math.inf:
                rise = ibis.greatest(values, number(low)) - number(low)
                step = (rise * number(slope)).floor() + first
            ends.append(number(high))
            results.append(step)
            first += steps + 1
        return by_stretch(values, ends, [*results, ibis.literal(first)])
