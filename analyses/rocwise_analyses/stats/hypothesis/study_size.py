"""What a study of a given size can show, if scores are normal in each class with equal spread.

A less kind model is the subtype marker: far above every negative in a share 2 AUC - 1 of the
positives, and like the negatives in the rest.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.choices import AucMethod
from rocwise_analyses.stats.design.covariance import Covariance
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.hypothesis import non_inferiority
from rocwise_analyses.stats.hypothesis.comparison import PointEstimate
from rocwise_analyses.stats.roc import areas, inference
from rocwise_analyses.stats.roc.measurement import Measured

# The positives and the negatives.
Sizes = tuple[int, int]

# Gauss-Legendre quadrature, for a smooth integrand over at most a quarter turn.
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(32)
# A critical area is found to one part in so many.
_AREA_STEPS = 2**20


def smallest(is_enough: Callable[[int], bool], fewest: int, most: int) -> int | None:
    """The first size that is enough, where all larger ones are too."""
    found = fewest + bisect_left(range(fewest, most + 1), True, key=is_enough)
    return found if found <= most else None


def covariance(aucs: tuple[float, float], correlation: float, sizes: Sizes) -> float:
    """The exact covariance of two empirical areas, from their scores' correlation in a class."""
    first, second = special.ndtri(aucs)
    same_pair = _orthant_excess(first, second, correlation)
    one_shared = _orthant_excess(first, second, correlation / 2)
    return (same_pair + (sum(sizes) - 2) * one_shared) / math.prod(sizes)


def variance(auc: float, sizes: Sizes) -> float:
    """The exact variance of one empirical area."""
    return covariance((auc, auc), 1, sizes)


def subtype_parts(auc: float, sizes: Sizes) -> tuple[float, float]:
    """The exact variance of a subtype marker's area: the positives' part, and the negatives'.

    With a raised share r, their placements have the variances r + (1 - r) / 3 - AUC^2 and
    (1 - r)^2 / 12. What single pairs add beyond that goes with the positives.
    """
    raised, (m, n) = 2 * auc - 1, sizes
    of_positives, of_negatives = raised + (1 - raised) / 3 - auc**2, (1 - raised) ** 2 / 12
    return (auc * (1 - auc) + (n - 1) * of_positives - of_negatives) / (m * n), of_negatives / n


def power_against_chance(auc: float, sizes: Sizes, tail: float, subtype: bool = False) -> float:
    """The chance that the empirical area clears the critical one of a test of level `tail`.

    The area is skewed near 1, so it is taken as a beta variable with its exact mean and variance.
    """
    own = variance(auc, sizes)
    critical = _critical_value(tail, sizes) * math.sqrt(variance(0.5, sizes))
    if subtype:
        own = sum(subtype_parts(auc, sizes))
        # The test takes its scale from the sample, whose positives then spread more widely.
        for _ in range(5):
            area = 0.5 + min(critical, 0.49)
            found = inference.of_auc(
                _typical(area, sizes, subtype_parts(area, sizes)), 1 - 2 * tail
            )
            critical += 0.5 - found.interval.low
    return _chance_over(0.5 + critical, auc, own)


def power_against_null(
    auc: float, null: float, sizes: Sizes, tail: float, method: AucMethod, subtype: bool = False
) -> float:
    """The chance of an area so high that a typical sample's interval lies over `null`."""

    def clears(step: int) -> bool:
        area = step / _AREA_STEPS
        parts = subtype_parts(area, sizes) if subtype else _normal_parts(area, sizes)
        return (
            inference.of_auc(_typical(area, sizes, parts), 1 - 2 * tail, method).interval.low > null
        )

    critical = smallest(clears, math.ceil(null * _AREA_STEPS), _AREA_STEPS - 1) or _AREA_STEPS
    own = sum(subtype_parts(auc, sizes)) if subtype else variance(auc, sizes)
    return _chance_over(critical / _AREA_STEPS, auc, own)


def power_against_goal(
    rate: float, goal: float, size: int, tail: float, at_worst: bool = False
) -> float:
    """The chance of over ng + z sqrt(ng(1 - g)) hits, when Wilson's interval clears the goal g.

    It rises in a saw-tooth. `at_worst` gives the line through the bottom of the teeth.
    """
    critical = size * goal - special.ndtri(tail) * math.sqrt(size * goal * (1 - goal))
    needed = (critical if at_worst else math.floor(critical)) + 1
    return float(special.betainc(needed, size - needed + 1, rate)) if needed <= size else 0.0


class Pair(NamedTuple):
    """Two scores that are to be compared, and the test that will compare them."""

    aucs: tuple[float, float]
    correlation: float
    # Of non-inferiority, or 0.
    margin: float = 0
    conventional: bool = False
    # Both are subtype markers, whose areas correlate as those of normal scores would.
    subtype: bool = False

    def standard_error(self, sizes: Sizes) -> float:
        """Of the difference: sqrt(v1 + v2 - 2 r sqrt(v1 v2)), where the areas correlate at r."""
        own = [variance(auc, sizes) for auc in self.aucs]
        shared = covariance(self.aucs, self.correlation, sizes) / math.sqrt(math.prod(own))
        if self.subtype:
            own = [sum(subtype_parts(auc, sizes)) for auc in self.aucs]
        return math.sqrt(sum(own) - 2 * shared * math.sqrt(math.prod(own)))

    def interval(self, sizes: Sizes, confidence: float) -> intervals.Interval:
        """That of a sample which has just the expected difference and variance, and no skew."""
        difference, standard_error = self.aucs[0] - self.aucs[1], self.standard_error(sizes)
        if self.margin and not self.conventional:
            estimate = PointEstimate(difference, standard_error**2, _welch_df(sizes))
            blind_spots = [areas.AUC.blind_spots(sizes, auc) for auc in self.aucs]
            return non_inferiority.test(
                estimate, 0, blind_spots, confidence, self.margin, True
            ).interval
        critical = _critical_value((1 - confidence) / 2, sizes) * standard_error
        return intervals.Interval(
            difference, max(-1, difference - critical), min(1, difference + critical)
        )

    def power(self, sizes: Sizes, tail: float) -> float:
        """The chance that the interval clears the null hypothesis, on the expected side."""
        found = self.interval(sizes, 1 - 2 * tail)
        is_ahead = self.margin or found.estimate > 0
        clearance = found.low + self.margin if is_ahead else -found.high
        return intervals.upper_tail(-clearance / self.standard_error(sizes))


def auc_interval(
    auc: float, sizes: Sizes, confidence: float, method: AucMethod = "delong_score"
) -> intervals.Interval:
    """The interval of a sample that has just this area and the model's variance."""
    typical = _typical(auc, sizes, _normal_parts(auc, sizes))
    return inference.of_auc(typical, confidence, method).interval


def _normal_parts(auc: float, sizes: Sizes) -> list[float]:
    """Each class adds to the variance in inverse proportion to its size."""
    return [variance(auc, sizes) * other / sum(sizes) for other in sizes[::-1]]


def _chance_over(critical: float, auc: float, own_variance: float) -> float:
    weight = auc * (1 - auc) / own_variance - 1
    return float(special.betaincc(auc * weight, (1 - auc) * weight, min(critical, 1)))


def _typical(auc: float, sizes: Sizes, parts: Sequence[float]) -> Measured:
    sample = Sample.of_sizes(*sizes)
    return Measured(sample, areas.AUC, [auc], Covariance([np.sqrt([[part]]) for part in parts]))


def share_interval(share: float, size: int, confidence: float) -> intervals.Interval:
    """Wilson's interval, for a sample that has just this share."""
    return intervals.wilson(share, size, intervals.critical_value(confidence))


class Formula(NamedTuple):
    """A large-sample test: its effect, and its standard errors if there were one positive case."""

    effect: float
    null_standard_error: float
    standard_error: float

    def positives(self, tail: float, power: float) -> float:
        """((z(1 - tail) null standard error + z(power) standard error) / effect)^2."""
        needed = (
            special.ndtri(1 - tail) * self.null_standard_error
            + special.ndtri(power) * self.standard_error
        )
        return float(needed / self.effect) ** 2

    def power(self, tail: float, positives: int) -> float:
        """The same equation, solved for the power."""
        excess = (
            math.sqrt(positives) * self.effect - special.ndtri(1 - tail) * self.null_standard_error
        )
        return float(special.ndtr(excess / self.standard_error))


def obuchowski_against_chance(auc: float, ratio: float) -> Formula:
    """Obuchowski, Lieber and Wians (2004), with their rounded constants."""

    def standard_error(area: float) -> float:
        square = float(1.414 * special.ndtri(area)) ** 2
        return math.sqrt(0.0099 * math.exp(-square / 2) * (5 * square + 8 + (square + 8) / ratio))

    return Formula(auc - 0.5, standard_error(0.5), standard_error(auc))


def obuchowski_difference(
    aucs: tuple[float, float], correlation: float, ratio: float
) -> Formula | None:
    """Obuchowski and McClish (1997), with both binormal slopes equal to 1.

    Their variance under the null hypothesis rests on the first curve alone. Here that is the lower
    one, which has the larger variance, whichever order the caller gave.
    """
    first, second = math.sqrt(2) * special.ndtri(sorted(aucs))
    both = 1 + 1 / ratio

    def covariance_of(one: float, other: float, r: float, extra: float) -> float:
        densities = math.exp(-(one**2 + other**2) / 4) / (4 * math.pi)
        return densities * (r * both + r**2 * one * other * (both / 8 + extra))

    # Their variance leaves out a term that joins intercept and slope, which their covariance has.
    own, other = (covariance_of(each, each, 1, extra=0.5) for each in (first, second))
    shared = covariance_of(first, second, correlation, extra=0)
    if own <= shared:
        return None
    errors = math.sqrt(2 * (own - shared)), math.sqrt(own + other - 2 * shared)
    return Formula(abs(aucs[0] - aucs[1]), *errors)


def _critical_value(tail: float, sizes: Sizes) -> float:
    """The critical value of a test that learns its variance from both classes."""
    return intervals.critical_value(1 - 2 * tail, _welch_df(sizes))


def _welch_df(sizes: Sizes) -> float:
    return intervals.welch_df([1 / size for size in sizes], [size - 1 for size in sizes])


def _orthant_excess(first: float, second: float, correlation: float) -> float:
    """How much likelier two standard normals are to lie under these bounds than if independent."""
    half = math.asin(correlation) / 2
    angles = half * (_NODES + 1)
    exponent = (first - second) ** 2 / (2 * np.cos(angles) ** 2)
    exponent += first * second / (1 + np.sin(angles))
    return float(half * _WEIGHTS @ np.exp(-exponent) / (2 * math.pi))
