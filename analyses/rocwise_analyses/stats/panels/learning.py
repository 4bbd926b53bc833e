"""All that is learnt from the data to turn markers into a risk, so that resamples can repeat it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from rocwise_analyses.stats.arrays import Floats, Ints
from rocwise_analyses.stats.design.proportions import Proportion
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.models import newton
from rocwise_analyses.stats.models.cox import Cox, EventTimes
from rocwise_analyses.stats.models.logistic import Logistic
from rocwise_analyses.stats.models.terms import Terms
from rocwise_analyses.stats.panels.ranking import Ranking
from rocwise_analyses.stats.resampling.units import Units

Estimator = Literal["maximum_likelihood", "firth", "ridge"]

# With fewer events for each term, the coefficients are shrunk.
EVENTS_FOR_EACH_TERM = 5
# On standardised terms: priors with standard deviations from 1.4 down to 0.09.
RIDGE_PENALTIES = 2.0 ** np.arange(7, -2, -1)
# Changes no estimate, but sends to 0 a term that a resample holds constant, such as a rare label.
NO_PENALTY = 1e-8
# A term is determined by others if they leave under this share of its variance.
COLLINEAR = 1e-9


class Learnt(NamedTuple):
    """For each resample."""

    coefficients: Floats
    penalty: Floats


@dataclass(frozen=True, eq=False)
class Study:
    """The rows in an order that the table's cannot change, and that a Cox model needs."""

    # Its scores are the terms, as given.
    sample: Sample
    units: Units

    @classmethod
    def of(cls, sample: Sample) -> "Study":
        """From a sample whose scores are the terms."""
        ends = sample.follow_up
        keys = [sample.positive] if ends is None else [-ends.time, ends.had_event]
        units = Units(sample.design, [*keys, *sample.scores])
        return cls(units.of(sample), units)

    @cached_property
    def cases(self) -> Floats:
        return self.sample.frequency.astype(np.float64)

    @cached_property
    def weight(self) -> Floats | float:
        """Of each case, scaled so that they sum to Kish's effective size, as a penalty needs."""
        if (weight := self.sample.design.weight) is None:
            return 1.0
        return np.asarray(weight * (self.cases @ weight) / (self.cases @ weight**2))

    @cached_property
    def events(self) -> float:
        """Those that a model learns from: of the rarer class, or at any time of follow-up.

        With clusters, as many independent ones as they are worth.
        """
        sample, ends = self.sample, self.sample.follow_up
        rows = sample.positive if ends is None else ends.had_event
        share = Proportion.of(sample.design.uncensored, rows)
        rarer = min(share.value, 1 - share.value) if ends is None else share.value
        most = min(sample.cases) if ends is None else self.cases @ rows
        return round(float(min(share.effective_size * rarer, most)), 6)

    @cached_property
    def centres(self) -> Floats:
        return np.array(
            [np.average(each, weights=self.cases * self.weight) for each in self.sample.scores]
        )

    @cached_property
    def spreads(self) -> Floats:
        deviations = (
            each - centre for each, centre in zip(self.sample.scores, self.centres, strict=True)
        )
        return np.sqrt(
            [np.average(each**2, weights=self.cases * self.weight) for each in deviations]
        )

    @cached_property
    def standardised(self) -> Floats:
        return np.asarray((self.sample.scores - self.centres[:, None]) / self.spreads[:, None])

    @cached_property
    def correlations(self) -> Floats:
        masses = self._weighted(self.cases)
        return np.asarray(self.standardised * masses @ self.standardised.T / masses.sum())

    def first_determined(self) -> tuple[int, list[int]] | None:
        """The first term that is a linear function of earlier ones, with those that it needs."""
        for term in range(1, len(self.correlations)):
            shared = self.correlations[term, :term]
            weights = np.linalg.solve(self.correlations[:term, :term], shared)
            if 1 - weights @ shared < COLLINEAR:
                return term, np.flatnonzero(np.abs(weights) > 1e-4).tolist()
        return None

    def variance_inflation(self) -> Floats:
        """1 / (1 - R^2) of each term on the others."""
        return newton.inverse(self.correlations).diagonal()

    def model(self, terms: Terms, cases: Floats) -> newton.Model:
        """Logistic, or with follow-up Cox's, for each row of cases."""
        masses = self._weighted(cases)
        if self.sample.follow_up is None:
            events = masses * self.sample.positive
            return Logistic(terms, events, masses - events)
        return Cox(terms, self._event_times, cases, masses)

    def masses(self, cases: Floats) -> Floats:
        """What each row counts for at the horizon, with censoring estimated in each resample."""
        if (censoring := self.sample.design.censoring) is None:
            return self._weighted(cases)
        return self._weighted(cases) * [*map(censoring.weights, self._weighted(cases))]

    def deviations(self, scores: Floats) -> Floats:
        """Of the independent units, from a model's `scores`."""
        design = self.sample.design.uncensored
        return np.array([design.deviations(each * self.weight) for each in scores])

    def _weighted(self, cases: Floats) -> Floats:
        return cases if self.sample.design.weight is None else cases * self.weight

    @cached_property
    def _event_times(self) -> EventTimes:
        ends = self.sample.follow_up
        assert ends is not None
        return EventTimes.of(ends.time, ends.had_event, ends.horizon)


@dataclass(frozen=True, eq=False)
class Regression:
    """A model of some of the terms. A logistic one has an intercept before them."""

    study: Study
    chosen: slice
    # If not, too few events get Firth's correction in place of the ridge.
    may_shrink: bool = True

    @cached_property
    def intercepts(self) -> int:
        return int(self.study.sample.follow_up is None)

    @cached_property
    def terms(self) -> Terms:
        values = self.study.standardised[self.chosen]
        return Terms.for_resamples(np.vstack([np.ones((self.intercepts, values.shape[1])), values]))

    @cached_property
    def model(self) -> newton.Model:
        """Of all the data."""
        return self.study.model(self.terms, self.study.cases[None])

    @cached_property
    def unpenalised(self) -> newton.Fit:
        """The maximum likelihood, or under separation a point as likely as makes no difference."""
        start, progress = np.zeros((1, len(self.terms))), self.study.sample.progress
        rough = newton.maximise(self.model, start, newton.ROUGH, NO_PENALTY, progress=progress)
        if not rough.is_finite[0]:
            return rough
        return newton.maximise(
            self.model, rough.coefficients, penalty=NO_PENALTY, progress=progress
        )

    @cached_property
    def estimator(self) -> Estimator:
        if not self.unpenalised.is_finite[0]:
            return "firth"
        is_thin = self.study.events < EVENTS_FOR_EACH_TERM * (len(self.terms) - self.intercepts)
        return ("ridge" if self.may_shrink else "firth") if is_thin else "maximum_likelihood"

    @cached_property
    def learnt(self) -> Learnt:
        """From all the data."""
        if self.estimator == "maximum_likelihood":
            return Learnt(self.unpenalised.coefficients, np.zeros(1))
        return self._learn(self.model, np.zeros((1, len(self.terms))), newton.EXACT)

    @property
    def steps(self) -> float:
        """The work of learning from one resample, and of judging the result."""
        size = len(self.terms)
        each = 4 + (
            size / 4 + size**2 / 200 if self.terms.pairs is not None else size + size**2 / 40
        )
        each += 0 if self.intercepts else 2 * size
        trials = {"maximum_likelihood": 1, "firth": 10, "ridge": 6}[self.estimator]
        return len(self.study.cases) * (10 + each * trials)

    def penalties(self, strength: Floats) -> Floats:
        """For each resample and term. An intercept has none."""
        return strength[:, None] * (np.arange(len(self.terms)) >= self.intercepts)

    def scores(self, cases: Floats | None = None) -> Floats:
        """The log-odds of every row, by what each row of cases teaches; by default all the data."""
        if cases is None:
            return self.model.log_odds(self.learnt.coefficients)
        model = self.study.model(self.terms, cases)
        start = self.learnt.coefficients.repeat(len(cases), axis=0)
        return model.log_odds(self._learn(model, start, newton.ROUGH).coefficients)

    def _learn(self, model: newton.Model, start: Floats, settled: float) -> Learnt:
        if self.estimator == "ridge":
            return self._ridge(model, start, settled)
        coefficients, separated = start.copy(), np.arange(len(start))
        if self.estimator == "maximum_likelihood":
            coefficients, _, is_finite = newton.maximise(model, start, settled, NO_PENALTY)
            separated = np.flatnonzero(~is_finite)
        if len(separated):
            coefficients[separated] = self._firth(model.only(separated), start[separated], settled)
        return Learnt(coefficients, np.zeros(len(start)))

    def _firth(self, model: newton.Model, start: Floats, settled: float) -> Floats:
        """The intercept is then fitted again, so that the mean risk is right (Puhr et al. 2017)."""
        # Its steps leave out the curvature of the penalty, so they shrink more slowly.
        found = newton.maximise(model, start, settled / 100, NO_PENALTY, firth=True).coefficients
        if not self.intercepts:
            return found
        return newton.maximise(
            model, found, settled, is_fixed=self.penalties(np.ones(len(start))) > 0
        ).coefficients

    def _ridge(self, model: newton.Model, start: Floats, settled: float) -> Learnt:
        """The penalty with the least -2 log L + 2 df (Verweij and van Houwelingen 1994)."""
        fits, criteria, coefficients = [], [], start * (self.penalties(np.ones(1)) == 0)
        for strength in RIDGE_PENALTIES:
            penalty = self.penalties(np.array([strength]))
            coefficients = newton.maximise(model, coefficients, settled, penalty).coefficients
            information = model.derivatives(coefficients)[1]
            df = newton.solve(information + np.diag(penalty[0]), information).trace(
                axis1=1, axis2=2
            )
            fits.append(coefficients)
            criteria.append(df - model.log_likelihood(coefficients))
        best = np.argmin(criteria, axis=0)
        return Learnt(np.array(fits)[best, np.arange(len(start))], RIDGE_PENALTIES[best])


@dataclass(frozen=True, eq=False)
class BestMarker:
    """The one term whose AUC lies furthest from a half, in the direction that it shows."""

    study: Study

    def choose(self, cases: Floats) -> tuple[Ints, Floats]:
        """For each row of cases: the term, and 1 or -1."""
        masses, positive = cases * self._weights, self.study.sample.positive
        sides = masses * positive, masses * ~positive
        leads = np.empty((len(self._rankings), len(cases)))
        for lead, one in zip(leads, self._rankings, strict=True):
            ranking = Ranking(
                *(each.repeat(len(cases), axis=0) for each in (one.order, one.rising))
            )
            lead[:] = ranking.pairs_won(*(side.take(one.order[0], 1) for side in sides))
        leads = (leads / (sides[0].sum(1) * sides[1].sum(1)) - 0.5).round(12)
        best = np.abs(leads).argmax(axis=0)
        return best, np.where(leads[best, np.arange(len(cases))] < 0, -1.0, 1.0)

    def scores(self, cases: Floats | None = None) -> Floats:
        """The chosen marker of every row, as ranks from 0 to 1 in size."""
        best, sign = self.choose(self.study.cases[None] if cases is None else cases)
        return np.asarray(self._ranks[best] * sign[:, None])

    @cached_property
    def _weights(self) -> Floats | float:
        weights = self.study.sample.design.case_weight
        return 1.0 if weights is None else weights

    @cached_property
    def _rankings(self) -> list[Ranking]:
        return [Ranking.of(each[None]) for each in self.study.sample.scores]

    @cached_property
    def _ranks(self) -> Floats:
        ranks = [each.unsort(each.is_border[:, :-1].cumsum(axis=1)) for each in self._rankings]
        return np.asarray(np.concatenate(ranks) / len(self.study.cases))
