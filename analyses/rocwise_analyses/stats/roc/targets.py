"""The rate that a curve reaches where it just meets a target, wherever that cutoff may lie.

Every target is a straight line on the ROC square. The interval holds the points of that line which
lie within z standard errors of some point of the curve, both rates counting. It is our own score
form of the empirical likelihood interval of Claeskens et al. (2003), and draws no resamples.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import ROUNDING, Floats
from rocwise_analyses.stats.choices import Focus, TargetName
from rocwise_analyses.stats.design import proportions
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.roc.areas import Measure

# A limit is bracketed among so many rates, so many times over: to about 1e-9.
GRID, ROUNDS = 33, 6
# More corners than this near one point are joined by chords, which lie within 0.1% of the limit.
CORNERS = 64


@dataclass(frozen=True)
class Target:
    """With sensitivity s and false positive rate f, the rules on the line f = a + b s just meet it.

    For a target on sensitivity or NPV the classes are swapped, so that s is the specificity.
    """

    name: TargetName
    value: float
    # None for the sample's own, which has a sampling error.
    prevalence: float | None = None

    @classmethod
    def at(cls, measure: Measure) -> "Target":
        """The target of a rate at a fixed other."""
        is_upright = measure.focus == "specificity"
        return cls("min_specificity" if is_upright else "min_sensitivity", measure.low)

    @property
    def focus(self) -> Focus:
        """The rate that is given up for the other."""
        return "sensitivity" if self.name in {"min_sensitivity", "min_npv"} else "specificity"

    @property
    def measure(self) -> Measure | None:
        """The same figure as a rate at a fixed other, if it is one."""
        is_rate = self.name in {"min_sensitivity", "min_specificity"}
        return Measure(self.focus, self.value, self.value) if is_rate else None

    def line(self, share: float) -> tuple[float, float]:
        """a and b, where the class behind s makes up this share of all cases."""
        if self.measure:
            return 1 - self.value, 0
        odds = share / (1 - share)
        if self.name == "max_flagged_share":
            return self.value / (1 - share), -odds
        return 0, odds * (1 - self.value) / self.value

    def sway(self, share: float, rate: Floats, boundary: Floats) -> Floats:
        """The derivative of f by that share."""
        if self.measure or self.prevalence is not None:
            return np.zeros_like(rate)
        if self.name == "max_flagged_share":
            return (boundary - rate) / (1 - share)
        return boundary / (share * (1 - share))


class AtTarget(NamedTuple):
    interval: Interval
    # The focus rate there, and the cases of that class on the shorter side of the cutoff.
    focus_rate: float
    rests_on: float
    # The last corner of the curve that meets the target, and the best rate of a cutoff that does.
    best_point: int
    of_best_rule: float


def rate_at(sample: Sample, target: Target, confidence: float, score: int = 0) -> AtTarget:
    """Joins the points of the curve by straight lines, as its area does."""
    curve, is_upright = sample.curves[score], target.focus == "specificity"
    counts = curve.shape if is_upright else curve.shape.mirrored()
    prevalence = target.prevalence or sample.prevalence
    share = prevalence if is_upright else 1 - prevalence
    intercept, slope = target.line(share)
    rate, other = (side / side[-1] for side in counts)
    spare = intercept + slope * rate - other
    last = (
        len(spare)
        - 1
        - int(np.argmax(spare[::-1] >= -(ROUNDING if sample.design.is_weighted else 1e-15)))
    )
    estimate = float(rate[last])
    if measure := target.measure:
        estimate = measure.of(curve)
    elif last + 1 < len(spare) and spare[last] > 0:
        estimate += (rate[last + 1] - rate[last]) * spare[last] / (spare[last] - spare[last + 1])
    crossing = min(max(intercept + slope * estimate, 0), 1)
    rests_on = sample.units[is_upright] * min(crossing, 1 - crossing)
    # Between two corners that differ in the rate alone, there are cutoffs all the way.
    is_tied = last + 1 < len(spare) and other[last + 1] > other[last]
    of_best_rule = float(rate[last]) if is_tied else estimate
    point = int(curve.corners[last if is_upright else -1 - last])
    found = AtTarget(Interval(estimate), 1 - crossing, rests_on, point, of_best_rule)
    if not sample.allows_intervals:
        return found

    tp, fp, tn, fn = proportions.table_at(sample, point, score)
    sides = [proportions.Proportion(tp, fn), proportions.Proportion(fp, tn)][
        :: 1 if is_upright else -1
    ]
    sizes = [each.effective_size for each in (*sides, proportions.Proportion(tp + fn, fp + tn))]
    critical = intervals.critical_value(confidence, min(each.df for each in sides))

    def lead(candidates: Floats) -> Floats:
        boundary = intercept + slope * candidates
        inside = boundary.clip(0, 1)
        variance = inside * (1 - inside) / sizes[1]
        variance += target.sway(share, candidates, boundary) ** 2 * share * (1 - share) / sizes[2]
        errors = np.sqrt([candidates * (1 - candidates) / sizes[0], variance]).clip(min=1e-14)
        return _lead(rate, other, np.array([candidates, boundary]), errors, critical)

    limits = []
    for low, high, bound in ((0, estimate, critical), (estimate, 1, -critical)):
        for _ in range(ROUNDS):
            candidates = np.linspace(low, high, GRID)
            passing = int(np.flatnonzero(np.r_[True, lead(candidates[1:]) > bound])[-1])
            low, high = candidates[passing], candidates[min(passing + 1, GRID - 1)]
        limits.append(float(low if bound > 0 else high))
    methods = (Method.TARGET_SCORE, *sides[0].design_methods)
    return found._replace(interval=Interval(estimate, limits[0], limits[1], methods))


def _lead(rate: Floats, other: Floats, points: Floats, errors: Floats, critical: float) -> Floats:
    """By how many standard errors the curve passes above each point; negative if under it.

    It is exact up to the critical value, beyond which only its sign matters.
    """
    axes = list(zip((rate, other), points, errors, strict=True))
    starts = np.max(
        [axis.searchsorted(at - critical * standard_error) for axis, at, standard_error in axes],
        axis=0,
    )
    ends = np.min(
        [
            axis.searchsorted(at + critical * standard_error, "right")
            for axis, at, standard_error in axes
        ],
        0,
    )
    starts = (starts - 1).clip(0, len(rate) - 2)
    spans = ends.clip(starts + 1, len(rate) - 1) - starts
    steps = min(CORNERS, int(spans.max()))
    corners = starts[:, None] + spans[:, None] * np.arange(steps + 1) // steps
    y, x = (
        (axis[corners] - at[:, None]) / standard_error[:, None] for axis, at, standard_error in axes
    )
    rise, run, y, x = np.diff(y), np.diff(x), y[:, :-1], x[:, :-1]
    along = (-(x * run + y * rise) / np.maximum(run**2 + rise**2, 1e-300)).clip(0, 1)
    distance = np.hypot(x + along * run, y + along * rise).min(axis=1)
    is_above = np.interp(points[1], other, rate) >= points[0]
    return np.asarray(np.where(is_above, distance, -distance))
