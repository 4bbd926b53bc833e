"""What a study of a given size can show, if scores are normal in each class with equal spread."""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from rocwise_analyses.stats import areas, inference, intervals
from rocwise_analyses.stats.measurement import Measured
from rocwise_analyses.stats.sample import Sample
from rocwise_analyses.stats.spread import Spread

# The positives and the negatives.
Sizes = tuple[int, int]

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(32)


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
    return covariance((auc, auc), 1, sizes)


def power_against_chance(auc: float, sizes: Sizes, tail: float) -> float:
    """The chance that the empirical area clears the critical one of a test of level `tail`.

    The area is skewed near 1, so it is taken as a beta variable with its exact mean and variance.
    """
    critical = 0.5 + _reach(tail, sizes) * math.sqrt(variance(0.5, sizes))
    weight = auc * (1 - auc) / variance(auc, sizes) - 1
    return float(special.betaincc(auc * weight, (1 - auc) * weight, min(critical, 1)))


def power_of_difference(
    aucs: tuple[float, float], correlation: float, lead: float, sizes: Sizes, tail: float
) -> float:
    """Of DeLong's test, where the true difference is `lead` beyond that of the null hypothesis."""
    error = _error_of_difference(aucs, correlation, sizes)
    return intervals.upper_tail(_reach(tail, sizes) - lead / error)


def difference_interval(
    aucs: tuple[float, float], correlation: float, sizes: Sizes, confidence: float
) -> intervals.Interval:
    reach = _reach((1 - confidence) / 2, sizes) * _error_of_difference(aucs, correlation, sizes)
    difference = aucs[0] - aucs[1]
    return intervals.Interval(difference, max(-1, difference - reach), min(1, difference + reach))


def auc_interval(auc: float, sizes: Sizes, confidence: float) -> intervals.Interval:
    """The default interval of a sample that has just this area and the model's variance."""
    sample = Sample([], np.array([True, False]), count=np.array(sizes))
    # Each class adds to the variance in inverse proportion to its size.
    parts = [np.sqrt([[variance(auc, sizes) * other / sum(sizes)]]) for other in sizes[::-1]]
    return inference.of_auc(Measured(sample, areas.AUC, [auc], Spread(parts)), confidence).interval


def share_interval(share: float, size: int, confidence: float) -> intervals.Interval:
    return intervals.wilson(share, size, intervals.quantile(confidence))


class Formula(NamedTuple):
    """A large-sample test: its effect, and its standard errors if there were one positive case."""

    effect: float
    null_error: float
    error: float

    def positives(self, tail: float, power: float) -> float:
        needed = special.ndtri(1 - tail) * self.null_error + special.ndtri(power) * self.error
        return float(needed / self.effect) ** 2

    def power(self, tail: float, positives: int) -> float:
        excess = math.sqrt(positives) * self.effect - special.ndtri(1 - tail) * self.null_error
        return float(special.ndtr(excess / self.error))


def obuchowski_against_chance(auc: float, ratio: float) -> Formula:
    """Obuchowski, Lieber and Wians (2004), with their rounded constants."""

    def error(area: float) -> float:
        square = float(1.414 * special.ndtri(area)) ** 2
        return math.sqrt(0.0099 * math.exp(-square / 2) * (5 * square + 8 + (square + 8) / ratio))

    return Formula(auc - 0.5, error(0.5), error(auc))


def obuchowski_difference(
    aucs: tuple[float, float], correlation: float, ratio: float
) -> Formula | None:
    """Obuchowski and McClish (1997), with both binormal slopes equal to 1."""
    first, second = math.sqrt(2) * special.ndtri(aucs)
    both = 1 + 1 / ratio

    def covariance_of(one: float, other: float, r: float, extra: float) -> float:
        densities = math.exp(-(one**2 + other**2) / 4) / (4 * math.pi)
        return densities * (r * both + r**2 * one * other * (both / 8 + extra))

    # Their variance leaves out a term that joins intercept and slope, which their covariance has.
    own, other = (covariance_of(each, each, 1, extra=0.5) for each in (first, second))
    shared = covariance_of(first, second, correlation, extra=0)
    if own <= shared:  # the null variance rests on the first curve alone, and would be negative
        return None
    errors = math.sqrt(2 * (own - shared)), math.sqrt(own + other - 2 * shared)
    return Formula(abs(aucs[0] - aucs[1]), *errors)


def _error_of_difference(aucs: tuple[float, float], correlation: float, sizes: Sizes) -> float:
    apart = sum(variance(auc, sizes) for auc in aucs)
    return math.sqrt(apart - 2 * covariance(aucs, correlation, sizes))


def _reach(tail: float, sizes: Sizes) -> float:
    """The critical value of a test that learns its variance from both classes."""
    df = intervals.welch_df([1 / size for size in sizes], [size - 1 for size in sizes])
    return intervals.quantile(1 - 2 * tail, df)


def _orthant_excess(first: float, second: float, correlation: float) -> float:
    """How much likelier two standard normals are to lie under these bounds than if independent."""
    half = math.asin(correlation) / 2
    angles = half * (_NODES + 1)
    exponent = (first - second) ** 2 / (2 * np.cos(angles) ** 2)
    exponent += first * second / (1 + np.sin(angles))
    return float(half * _WEIGHTS @ np.exp(-exponent) / (2 * math.pi))
