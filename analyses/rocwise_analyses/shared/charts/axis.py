"""A horizontal axis for a score, which long tails, infinities and worded levels cannot ruin.

Scores become positions from 0 to 1 here, and not in Vega, so that all kinds share one drawing.
Thresholds are on the curve's scale, where higher means positive. The axis rises with the score
as its user writes it.
"""

import json
import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from rocwise.plugin import wording
from rocwise_analyses.shared.charts import parts
from rocwise_analyses.shared.charts.parts import Spec
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.arrays import Floats, Ints
from rocwise_analyses.stats.cutoff import selection

MOST_LEVELS = 12
MOST_TICKS = 7
# Scores further than this many interquartile ranges from the quartiles are left off the axis.
FENCE = 3
# A logarithmic axis is taken when three quarters of the scores crowd into this share of the range.
CROWDED = 0.3
CHARACTERS_ACROSS = 54
# Larger scores count as infinite, which leaves room for sums on the rest.
LARGEST = 1e290


@dataclass(frozen=True)
class ScoreAxis(ABC):
    trace: Trace

    @abstractmethod
    def place(self, thresholds: Floats) -> Floats:
        """Where each threshold lies; the nearer end for those beyond the axis."""

    @abstractmethod
    def of_rules(self, points: Ints) -> Floats:
        """Where the cutoff of each point's rule lies."""

    @abstractmethod
    def ticks(self) -> dict[float, str]:
        """The label at each position."""

    def titled(self, name: str) -> str:
        return name

    def cases_beyond(self) -> int:
        """How many cases have a score that lies off the axis."""
        return 0

    def channel(self, title: str | None) -> Spec:
        """The encoding of a field `x`. Without a title, it has no labels either."""
        ticks = self.ticks()
        axis: Spec = {"values": list(ticks), "labels": bool(title), "grid": False}
        if title:
            lookup = f"{json.dumps(list(ticks.values()))}[indexof({list(ticks)}, datum.value)]"
            axis["labelExpr"] = lookup
            if 6 * max(map(len, ticks.values()), default=0) * len(ticks) > parts.WIDTH:
                axis |= {"labelAngle": -35, "labelOverlap": False}
            title = self.titled(title)
        return parts.quantity("x", title, scale={"domain": [0, 1]}, axis=axis)


@dataclass(frozen=True)
class Levels(ScoreAxis):
    """Each distinct score has a slot, and a cutoff lies between two slots."""

    def place(self, thresholds: Floats) -> Floats:
        return self.of_rules(self.trace.curve.points_of(thresholds))

    def of_rules(self, points: Ints) -> Floats:
        flagged = points / self.trace.curve.last
        return 1 - flagged if self.trace.scale.sign > 0 else flagged

    def ticks(self) -> dict[float, str]:
        trace = self.trace
        borders = self.of_rules(np.arange(trace.curve.last + 1))
        centres = (borders[1:] + borders[:-1]) / 2
        every = math.ceil(trace.curve.last / (2 * MOST_LEVELS))
        words = [
            trace.word(value) or f"{trace.scale.sign * value + 0.0:.6g}"
            for value in trace.curve.values[::every].tolist()
        ]
        return dict(zip(centres[::every].tolist(), parts.elided_apart(words, 18), strict=True))


@dataclass(frozen=True)
class Continuum(ScoreAxis):
    is_log: bool
    # The ends, as logarithms if the axis is logarithmic.
    low: float
    high: float

    def place(self, thresholds: Floats) -> Floats:
        scores = self.trace.scale.sign * thresholds
        with np.errstate(divide="ignore", over="ignore"):
            along = np.log10(scores.clip(0)) if self.is_log else scores
            return np.asarray((along - self.low) / (self.high - self.low)).clip(0, 1)

    def thresholds(self, positions: Floats) -> Floats:
        along = self.low + positions * (self.high - self.low)
        return self.trace.scale.sign * (10**along if self.is_log else along)

    def of_rules(self, points: Ints) -> Floats:
        return self.place(_thresholds(self.trace, points))

    def titled(self, name: str) -> str:
        return f"{name} (log scale)" if self.is_log else name

    def cases_beyond(self) -> int:
        curve = self.trace.curve
        ends = curve.points_of(self.thresholds(np.array([0.0, 1.0])))
        return sum(int(side[-1] - np.ptp(side[ends])) for side in curve.cases)

    def ticks(self) -> dict[float, str]:
        values = self._decades() if self.is_log else _round_numbers(self.low, self.high)
        positions = self.place(self.trace.scale.sign * np.array(values)).tolist()
        return {at: _label(value) for at, value in zip(positions, values, strict=True)}

    def _decades(self) -> list[float]:
        powers = range(math.floor(self.low), math.ceil(self.high) + 1)
        for digits in ("125", "13", "1"):
            values = [float(f"{digit}e{power}") for power in powers for digit in digits]
            values = [
                each for each in values if each > 0 and self.low <= math.log10(each) <= self.high
            ]
            if len(values) <= MOST_TICKS:
                break
        return values[:: math.ceil(len(values) / MOST_TICKS)]


def for_scores(trace: Trace, marked: Ints) -> ScoreAxis:
    """An axis for the bulk of each class, which takes in the cutoffs of the marked points."""
    curve = trace.curve
    shares = np.linspace(0, 1, 201)
    quantiles = [
        counts.searchsorted(np.ceil(shares * counts[-1]).clip(1).astype(np.int64))
        for counts in curve.cases
    ]
    # A score that is nearly always the same has quantiles that show none of its other values.
    spread = np.linspace(1, curve.last, 25).astype(np.int64)
    points = np.concatenate([*quantiles, spread]).clip(1, curve.last)
    return _covering(trace, curve.values[points - 1], _thresholds(trace, marked))


def for_cutoffs(trace: Trace, points: Ints, marked: Ints) -> ScoreAxis:
    """An axis for the cutoffs of these points, and the scores on either side of each."""
    neighbours = np.r_[points - 1, points].clip(0, trace.curve.last - 1)
    return _covering(trace, trace.curve.values[neighbours], _thresholds(trace, marked))


def for_thresholds(trace: Trace, thresholds: Floats) -> ScoreAxis:
    """An axis that takes in every one of these."""
    return _covering(trace, thresholds, thresholds)


def _covering(trace: Trace, bulk: Floats, needed: Floats) -> ScoreAxis:
    """An axis for all of the thresholds that are needed, and all but the outliers of the bulk."""
    if trace.scale.ordinal or trace.curve.last <= MOST_LEVELS:
        return Levels(trace)
    # One threshold spans nothing, so the whole curve lends its width.
    for thresholds in (bulk, trace.curve.values, np.array([-1, 1]) * LARGEST):
        if len(scores := _drawable(trace, thresholds)) > 1:
            break
    needed = _drawable(trace, needed)
    is_log = _is_crowded(scores) and bool((needed > 0).all())
    if is_log:
        scores, needed = np.log10(scores[scores > 0]), np.log10(needed)
    lower, upper = np.quantile(scores, [0.25, 0.75])
    reach = FENCE * (upper - lower)
    kept = np.r_[scores[(scores >= lower - reach) & (scores <= upper + reach)], needed]
    margin = 0.02 * np.ptp(kept)
    return Continuum(trace, is_log, float(kept.min() - margin), float(kept.max() + margin))


def _drawable(trace: Trace, thresholds: Floats) -> Floats:
    """As distinct, rising scores."""
    return np.unique(trace.scale.sign * thresholds[np.abs(thresholds) <= LARGEST])


def _is_crowded(scores: Floats) -> bool:
    positive = scores[scores > 0]
    if scores[0] < 0 or len(positive) < MOST_LEVELS:
        return False
    lower, upper = np.quantile(positive, [0.25, 0.75])
    return bool(upper < CROWDED * positive[-1] and upper > 1.5 * lower)


def _thresholds(trace: Trace, points: Ints) -> Floats:
    """The number that each point's rule names, or failing that, one that flags the same rows."""

    def threshold(point: int) -> float:
        if (named := trace.cut(point).recommended) is None:
            return selection.threshold_at(trace.curve, point)
        return trace.scale.sign * named

    return np.array([threshold(point) for point in points.tolist()])


def _round_numbers(low: float, high: float) -> list[float]:
    power = math.floor(math.log10(high - low)) - 1
    for digit in (1, 2, 5, 10, 20):
        step = float(f"{digit}e{power}")
        multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
        values = [float(f"{digit * multiple}e{power}") for multiple in multiples]
        if (
            len(values) <= MOST_TICKS
            and sum(len(_label(each)) + 2 for each in values) <= CHARACTERS_ACROSS
        ):
            break
    return values


def _label(value: float) -> str:
    if value.is_integer() and 10_000 <= abs(value) < 1e15:
        return f"{value:,.0f}"
    return wording.exact(value)
