"""Curves that were each measured by several readers, or in several folds of cross-validation."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy import special

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import Bools, Floats
from rocwise_analyses.stats.design.covariance import Variance
from rocwise_analyses.stats.hypothesis.comparison import Joint, PointEstimate
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.roc import inference
from rocwise_analyses.stats.roc.inference import Inference


@dataclass(frozen=True, eq=False)
class Replicates(ABC):
    # Curves by replicates.
    values: Floats
    # The independent positives and negatives behind one curve.
    units: tuple[int, int]

    @abstractmethod
    def estimate(self, weights: Floats) -> PointEstimate:
        """The mean over replicates of this sum of the curves."""

    @abstractmethod
    def all_equal(self) -> Joint:
        """That the curves have one true value."""

    def difference(self, first: int, second: int) -> PointEstimate:
        """The first less the second."""
        return self.estimate(np.subtract(*np.eye(len(self.values))[[first, second]]))

    def mean(self, curve: int | None, confidence: float, conventional: bool) -> Inference:
        """Of one curve, or of them all. By default its interval is an AUC's score interval."""
        curves = len(self.values)
        value, variance, df, methods = self.estimate(
            np.full(curves, 1 / curves) if curve is None else np.eye(curves)[curve]
        )
        value, error = min(max(round(value, 14), 0), 1), math.sqrt(variance)
        if conventional:
            found = intervals.symmetric(value, error, intervals.critical_value(confidence, df))
            p_value = intervals.two_sided_p((value - 0.5) / error, df) if error else math.nan
            return Inference(found.by(*methods), error, p_value)
        own = inference.of_pairs(value, Variance(variance, most_df=df), self.units, confidence)
        return own._replace(interval=own.interval.by(*methods, Method.AUC_SCORE))

    @property
    def _mean_squares(self) -> tuple[float, float]:
        """Of the curves, and of their interaction with the replicates."""
        (curves, replicates), means = self.values.shape, self.values.mean(axis=1)
        residuals = self.values - means[:, None] - self.values.mean(axis=0) + means.mean()
        return replicates * means.var(ddof=1), np.sum(residuals**2) / (curves - 1) / (
            replicates - 1
        )

    def _f_test(self, error: float, df: float, method: Method) -> Joint:
        between, curves = self._mean_squares[0], len(self.values) - 1
        if error < 1e-24:
            return Joint(math.nan, curves, 1.0 if between < 1e-24 else math.nan, (method,))
        p_value = float(special.fdtrc(curves, min(df, 1e9), between / error))
        return Joint(curves * between / error, curves, p_value, (method,))


@dataclass(frozen=True, eq=False)
class Readers(Replicates):
    """Readers and cases both random (Obuchowski and Rockette 1995), on Hillis's (2007) df."""

    # Curves by readers by cases, with inner products that are DeLong's covariances.
    deviations: Floats

    def estimate(self, weights: Floats) -> PointEstimate:
        """The variance is s^2 / r between the r readers, and their mean covariance if over 0."""
        values, readers = weights @ self.values, self.values.shape[1]
        between = values.var(ddof=1) / readers
        variance = between + max(_between_readers(np.tensordot(weights, self.deviations, 1)), 0)
        df = (readers - 1) * (variance / between) ** 2 if between > 1e-24 else math.inf
        return PointEstimate(float(values.mean()), float(variance), df, (Method.READERS,))

    def all_equal(self) -> Joint:
        """MS(curves) / (MS(curves x readers) + r max(Cov2 - Cov3, 0))."""
        (curves, readers), interaction = self.values.shape, self._mean_squares[1]
        centred = self.deviations - self.deviations.mean(axis=0)
        error = interaction + readers * max(sum(map(_between_readers, centred)) / (curves - 1), 0)
        df = (curves - 1) * (readers - 1) * (error / max(interaction, 1e-24)) ** 2
        return self._f_test(error, df, Method.READERS)


@dataclass(frozen=True, eq=False)
class Folds(Replicates):
    """The training sets overlap, so the folds vary less than studies would."""

    # In each repeat.
    folds: float
    # Of a single run in which every fold has one: the variance of each value.
    variances: Floats | None
    # For each curve, the share by which its variance is raised: see `instability`.
    unstable: Floats

    def estimate(self, weights: Floats) -> PointEstimate:
        """For one curve in a single run, LeDell et al. (2015): the sum of variances / folds^2.

        Otherwise Nadeau and Bengio (2003): s^2 (1 / J + 1 / (folds - 1)) over all J folds.
        """
        values = weights @ self.values
        variance, df = float(values.var(ddof=1)) * self._inflation / len(values), len(values) - 1.0
        method, excess = Method.FOLDS_CORRECTED, self._excess(weights != 0)
        if self.variances is not None and np.count_nonzero(weights) == 1:
            variance, df = float((weights @ self.variances).sum()) / len(values) ** 2, math.inf
            method, excess = Method.FOLDS_LEDELL, float(weights @ self.unstable)
        methods = (method, Method.FOLDS_WIDENED) if excess else (method,)
        return PointEstimate(float(values.mean()), variance * (1 + excess), df, methods)

    def all_equal(self) -> Joint:
        """The analysis of variance over folds, with the same corrections."""
        curves, folds = self.values.shape
        error = self._mean_squares[1] * self._inflation * (1 + self._excess(np.full(curves, True)))
        return self._f_test(error, (curves - 1) * (folds - 1), Method.FOLDS_CORRECTED)

    def _excess(self, curves: Bools) -> float:
        """In a single run, Nadeau and Bengio's correction is large enough without it."""
        return float(self.unstable[curves].mean()) if self.values.shape[1] > self.folds else 0

    @property
    def _inflation(self) -> float:
        return float(1 + self.values.shape[1] / (self.folds - 1))


def instability(aucs: Floats, units: tuple[int, int]) -> Floats:
    """Our own: 1 for a mean AUC up to 3 null standard errors over a half, falling to 0 at 6.

    A model with little signal mostly learns the luck of the cases, each of which then counts twice:
    as it is judged, and as it trains the models that judge the others.
    """
    distance = (aucs - 0.5) / math.sqrt((1 / units[0] + 1 / units[1]) / 12)
    return np.asarray(np.interp(distance, [3, 6], [1, 0]))


def _between_readers(deviations: Floats) -> float:
    """The mean covariance of two different readers."""
    readers = len(deviations)
    return (
        float(np.sum(deviations.sum(axis=0) ** 2) - np.sum(deviations**2)) / readers / (readers - 1)
    )
