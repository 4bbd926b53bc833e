"""The logistic model: logit P(event) = x'b."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats.arrays import Floats, Ints
from rocwise_analyses.stats.models import newton
from rocwise_analyses.stats.models.terms import Terms


class Fitted(NamedTuple):
    """A risk and its complement, each exact where the other rounds to 1."""

    risk: Floats
    spared: Floats

    @classmethod
    def of(cls, log_odds: Floats) -> "Fitted":
        """The log-odds are overwritten."""
        odds = np.exp(log_odds.clip(-700, 700, out=log_odds), out=log_odds)
        spared = odds + 1
        np.reciprocal(spared, out=spared)
        return cls(np.multiply(odds, spared, out=odds), spared)


@dataclass(frozen=True, eq=False)
class Logistic:
    terms: Terms
    # The mass of each row that had the event, and that had not: for each resample, or for all.
    events: Floats
    others: Floats

    def only(self, resamples: Ints) -> "Logistic":
        """For some of the resamples."""
        events, others = (
            each if each.ndim == 1 else each[resamples] for each in (self.events, self.others)
        )
        return Logistic(self.terms.only(resamples), events, others)

    def derivatives(self, coefficients: Floats, firth: bool = False) -> tuple[Floats, Floats]:
        """sum x (y - p), and sum x x' p (1 - p).

        Firth's adds h / 2 of an event and h / 2 of a non-event to each row of leverage h (Heinze
        and Schemper 2002).
        """
        covariance = newton.inverse(self.derivatives(coefficients)[1]) if firth else None
        gradient = np.zeros(coefficients.shape)
        information = np.zeros((*coefficients.shape, len(self.terms)))
        for rows, terms in self.terms.blocks():
            risk, spared = Fitted.of(terms.combined(coefficients))
            events, others = self.events[..., rows], self.others[..., rows]
            if covariance is not None:
                half = (events + others) * risk * spared * terms.quadratic(covariance) / 2
                events, others = events + half, others + half
            missed, wasted = events * spared, others * risk
            gradient += terms.totals(missed - wasted)
            risk *= missed
            risk += np.multiply(spared, wasted, out=spared)
            information += terms.products(risk)
        return gradient, information

    def log_likelihood(self, coefficients: Floats) -> Floats:
        """sum of y log p + (1 - y) log (1 - p)."""
        log_odds = self.log_odds(coefficients)
        losses = (self.events + self.others) * np.logaddexp(0, log_odds) - self.events * log_odds
        return np.asarray(-losses.sum(axis=1))

    def scores(self, coefficients: Floats) -> Floats:
        """x (y - p), for rows that are each of one class."""
        risk = Fitted.of(self.log_odds(coefficients)).risk
        return self.terms.values * ((self.events > 0) - risk)

    def log_odds(self, coefficients: Floats) -> Floats:
        """x'b."""
        return self.terms.combined(coefficients)
