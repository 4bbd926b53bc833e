"""How much better a model looks on its own cases: the bootstrap of Harrell et al. (1996)."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import special

from rocwise_analyses.stats.arrays import Bools, Floats, running_total
from rocwise_analyses.stats.cutoff import criteria, optima
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.models import newton
from rocwise_analyses.stats.models.logistic import Fitted, Logistic
from rocwise_analyses.stats.models.terms import Terms
from rocwise_analyses.stats.panels.learning import Regression
from rocwise_analyses.stats.panels.ranking import FITTED_STEP, Ranking
from rocwise_analyses.stats.resampling.plan import STEPS_IN_A_CHUNK, Plan
from rocwise_analyses.stats.roc.areas import AUC

# Resamples times rows in one chunk: enough for matrix products, and few enough for the cache.
CELLS_IN_A_CHUNK = 80_000


class Figures(NamedTuple):
    """The two rates are those of the Youden rule that was chosen with the model."""

    auc: float
    slope: float
    brier: float
    sensitivity: float
    specificity: float


class Judged(NamedTuple):
    """Some scores in rising order, with the masses of each class under one weighting."""

    ranking: Ranking
    positives: Floats
    negatives: Floats

    @classmethod
    def of(cls, ranking: Ranking, masses: Floats, is_positive: Bools) -> "Judged":
        """`is_positive` is sorted already."""
        ordered = ranking.sort(masses)
        positives = ordered * is_positive
        return cls(ranking, positives, np.subtract(ordered, positives, out=ordered))

    def sizes(self) -> Floats:
        """Of the two classes."""
        return np.array([self.positives.sum(axis=1), self.negatives.sum(axis=1)])

    def pairs_won(self) -> Floats:
        """The AUC times the product of the sizes."""
        return self.ranking.pairs_won(self.positives, self.negatives)

    def flagged_by_youden(self) -> Bools:
        """By the most sensitive best rule, cut midway between the scores that have mass."""
        (positives, negatives), rising = self.sizes()[..., None], self.ranking.rising
        lead = running_total(self.negatives * positives - self.positives * negatives)
        if self.ranking.has_ties:
            lead[~self.ranking.is_border] = -np.inf
        cut, each = lead[:, :-1].argmax(axis=1), np.arange(len(lead))
        is_next = (np.arange(rising.shape[1]) >= cut[:, None]) & (
            self.positives + self.negatives > 0
        )
        below = np.where(cut, rising[each, cut - 1], 2 * rising[:, 0] - rising[:, -1] - 1)
        return np.asarray(rising > ((below + rising[each, is_next.argmax(axis=1)]) // 2)[:, None])

    def rightly(self, flagged: Bools) -> Floats:
        """The true positives and the true negatives."""
        sides = (self.positives, flagged), (self.negatives, ~flagged)
        return np.array([np.einsum("ij,ij->i", mass, rows * 1.0) for mass, rows in sides])


def slopes(
    log_odds: Floats, events: Floats, others: Floats, settled: float = newton.ROUGH
) -> Floats:
    """Cox's (1958) calibration slope of each row of log-odds; NaN where it is infinite."""
    start = np.tile([0.0, 1.0], (len(log_odds), 1))
    fit = newton.maximise(Logistic(Terms.of_line(log_odds), events, others), start, settled)
    return np.where(fit.is_finite & (np.ptp(log_odds, axis=1) > 0), fit.coefficients[:, 1], np.nan)


def squared_errors(log_odds: Floats, positive: Bools) -> Floats:
    """(outcome - risk)^2 for each row."""
    errors = Fitted.of(log_odds * np.where(positive, -1.0, 1.0)).risk
    return np.square(errors, out=errors)


def apparent(panel: Regression) -> tuple[Sample, Figures, int]:
    """The rows with their risks as the score, their figures, and the point of Youden's rule."""
    sample, ranking = panel.study.sample, Ranking.of_fitted(panel.scores())
    log_odds = ranking.unsort(ranking.rising) * FITTED_STEP
    (masses,) = panel.study.masses(panel.study.cases[None])
    risks = replace(sample, scores=[special.expit(log_odds[0])])
    best = int(optima.best_points(risks.curve, criteria.YOUDEN)[0])
    events = masses * sample.positive
    others = masses * ~sample.positive
    rates = risks.curve.confusion(best)
    figures = Figures(
        AUC.of(risks.curve),
        round(slopes(log_odds, events, others, newton.ROUGH**2)[0], 6),
        np.average(squared_errors(log_odds, sample.positive)[0], weights=masses),
        rates.sensitivity,
        rates.specificity,
    )
    return risks, figures, best


def of(panel: Regression, plan: Plan) -> Figures:
    """The mean of each figure in its resample, less that of the resample's model in the data."""
    study, sample = panel.study, panel.study.sample
    positive, (whole,) = sample.positive, study.masses(study.cases[None])
    negative = ~positive & (whole > 0)
    # The fit's own equations make its slope exactly 1.
    fits_slope = panel.estimator == "maximum_likelihood" and panel.intercepts

    def chunk(rng: np.random.Generator, size: int) -> Floats:
        cases = study.units.bootstrap(rng, size).astype(np.float64)
        if not len(cases := cases[(cases @ positive > 0) & (cases @ negative > 0)]):
            return np.empty((len(Figures._fields), 0))
        log_odds, own = panel.scores(cases), study.masses(cases)
        ranking, errors = Ranking.of_fitted(log_odds), squared_errors(log_odds, positive)
        is_positive = ranking.sort(positive)
        inside, overall = (Judged.of(ranking, each, is_positive) for each in (own, whole))
        flagged = inside.flagged_by_youden()

        def figures(judged: Judged, masses: Floats, has_slope_one: bool) -> Floats:
            sizes = judged.sizes()
            slope = np.ones(len(cases))
            if not has_slope_one:
                slope = slopes(log_odds, masses * positive, masses * ~positive)
            brier = np.einsum("...j,...j", errors, masses) / sizes.sum(axis=0)
            auc = judged.pairs_won() / sizes.prod(axis=0)
            return np.array([auc, slope, brier, *(judged.rightly(flagged) / sizes)])

        return figures(inside, own, bool(fits_slope)) - figures(overall, whole, False)

    found = plan.run(chunk, panel.steps, len(whole) * STEPS_IN_A_CHUNK / CELLS_IN_A_CHUNK)
    # A figure that most resamples leave undefined is not told by the others.
    known = [row[np.isfinite(row)] for row in found]
    return Figures(*(row.mean() if 2 * len(row) > plan.resamples else np.nan for row in known))
