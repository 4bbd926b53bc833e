"""Populations with many markers, for combine_markers and screen_markers."""

import itertools
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from scipy import optimize, special

from rocwise.intake.follow_up import at_horizon
from rocwise.plugin import Cohort, Context, FollowUp, InputError, Markers, Scale, Variable
from validation.findings import (
    Covered,
    Detected,
    Findings,
    Missed,
    Study,
    Tested,
    rejects,
    resampled,
    run,
    with_scores,
)

# The events expected, the cases, and the terms.
SIZES = [(20, 60, 10), (20, 200, 10), (30, 100, 3), (60, 200, 10), (150, 400, 5)]
# The effects of the first markers, on the log-odds for one standard deviation.
SIGNALS = {"noise": [], "one good": [1.2], "all fair": [0.35] * 10, "strong": [1.5, -1.2, 1]}
SHAPES = ["normal", "correlated", "skewed", "binary"]
DESIGNS = ["independent", "clusters", "follow-up"]
NEW_CASES = 40_000


@dataclass(frozen=True)
class Population:
    events: int
    cases: int
    terms: int
    signal: str
    shape: str
    design: str

    def __str__(self) -> str:
        sizes = f"{self.events} events in {self.cases} with {self.terms} terms"
        return f"{sizes}, {self.signal}, {self.shape}, {self.design}"

    @property
    def effects(self) -> np.ndarray:
        return np.array([*SIGNALS[self.signal], *[0] * self.terms][: self.terms], dtype=float)

    def markers(self, rng: np.random.Generator, cases: int) -> np.ndarray:
        latent = rng.normal(size=(self.terms, cases))
        if self.shape == "correlated":
            latent = (latent + rng.normal(size=cases)) / np.sqrt(2)
        if self.design == "clusters":  # of three rows, which share half of each marker
            latent = (
                latent + rng.normal(size=(self.terms, cases)).repeat(3, axis=1)[:, :cases]
            ) / np.sqrt(2)
        if self.shape == "skewed":
            return (np.exp(0.7 * latent) - 1.28) / 1.02
        return (latent > 0.5) / 0.46 if self.shape == "binary" else latent

    def draw(self, rng: np.random.Generator, cases: int = 0) -> Cohort:
        """With follow-up, about a third are censored, and the cases are that many more."""
        cases = cases or round(self.cases * (1.3 if self.design == "follow-up" else 1))
        values, luck, cluster = self.markers(rng, cases), rng.normal(size=cases), None
        if self.design == "clusters":
            cluster = np.arange(cases) // 3
            luck = (luck + rng.normal(size=cases)[cluster]) / np.sqrt(2)
        predictor, context = self.effects @ values + _constant(self), Context(actual="y")
        outcome, follow_up = special.ndtr(luck) < special.expit(predictor), None
        if self.design == "follow-up":
            end = -special.log_ndtr(luck) / np.exp(predictor)
            lost = np.minimum(rng.exponential(2.2 if cases < NEW_CASES else 1e9, cases), 1.2)
            follow_up = FollowUp(np.minimum(end, lost), end <= lost, end > lost)
            outcome, at = at_horizon(follow_up, "time", 1, None)
            context = replace(context, follow_up=at)
        context = replace(context, scores=tuple(Scale(f"m{at}") for at in range(self.terms)))
        return Cohort(context, outcome, tuple(values), cluster=cluster, follow_up=follow_up)

    def true_auc(self, weights: np.ndarray) -> float:
        """Of this sum of the markers, on many new cases."""
        values, outcome = _new_cases(self)
        score = (weights @ values).round(9)
        others = np.sort(score[~outcome])
        own = np.sort(score[outcome])
        return (
            float(np.mean(others.searchsorted(own) + others.searchsorted(own, "right")))
            / 2
            / len(others)
        )


@cache
def _constant(world: Population) -> float:
    predictor = world.effects @ world.markers(np.random.default_rng(0), NEW_CASES)

    def excess(constant: float) -> float:
        risks = special.expit(predictor + constant)
        if world.design == "follow-up":
            risks = -np.expm1(-np.exp((predictor + constant).clip(max=30)))
        return risks.mean() - world.events / world.cases

    return optimize.brentq(excess, -30, 10)


@cache
def _new_cases(world: Population) -> tuple[np.ndarray, np.ndarray]:
    cohort = world.draw(np.random.default_rng(1), NEW_CASES)
    return np.array(cohort.scores), cohort.outcome


def _with_baseline(cohort: Cohort, known: int) -> Cohort:
    """The first so many markers become the baseline."""
    variables = {"baseline": tuple(Variable(each.name) for each in cohort.context.scores[:known])}
    context = replace(cohort.context, scores=cohort.context.scores[known:], variables=variables)
    columns = {"baseline": cohort.scores[:known]}
    return replace(cohort, context=context, scores=cohort.scores[known:], columns=columns)


def _fitted(cohort: Cohort, rng: np.random.Generator, **options: Any) -> Any:
    try:
        return run("combine_markers", cohort, **resampled(rng, 199), **options)
    except InputError:  # too few events, or a binary marker that does not vary
        return None


def _direction(cohort: Cohort, marker: int) -> np.ndarray:
    """The weights of that marker alone, as these cases would turn it."""
    found = run("roc_curve", with_scores(cohort, marker)).auc.estimate
    return np.eye(len(cohort.scores))[marker] * (1 if found >= 0.5 else -1)


def panel(world: Population, rng: np.random.Generator) -> Findings:
    """Where only the first marker matters, or none does, it is the baseline."""
    cohort, known = world.draw(rng), int(not world.effects[1:].any())
    if (result := _fitted(_with_baseline(cohort, known), rng)) is None:
        return
    terms = [*result.terms[world.terms - known :], *result.terms[: world.terms - known]]
    truth = world.true_auc(np.array([term.coefficient.estimate for term in terms]))
    for form in ("apparent", "corrected", "held_out"):
        yield Missed(form, getattr(result.auc, form) - truth)
    yield Covered("Held-out AUC", result.auc.held_out_interval, truth)
    rival = world.true_auc(_direction(cohort, 0 if known else int(result.added.rival[1:])))
    against = "the baseline" if known else "the best marker"
    yield Covered(f"Held-out gain over {against}", result.added.auc_gain, truth - rival)
    if known:
        yield Tested("What useless markers add", rejects(result.added))
    yield Covered("A coefficient", terms[0].coefficient, world.effects[0])


def published(world: Population, rng: np.random.Generator) -> Findings:
    cohort = _with_baseline(world.draw(rng), 1)
    if (result := _fitted(cohort, rng, conventional=True)) is None:
        return
    terms = [result.terms[-1], *result.terms[:-1]]
    truth = world.true_auc(np.array([term.coefficient.estimate for term in terms]))
    yield Covered("Held-out AUC, `conventional`", result.auc.held_out_interval, truth)
    if not world.effects[1:].any():
        yield Tested("What useless markers add, `conventional`", rejects(result.added))
        return
    default = _fitted(cohort, rng)
    yield Detected("What useful markers add", rejects(default.added), rejects(result.added))
    beats = (each.auc.held_out_interval.low > 0.5 for each in (default, result))
    yield Detected("A panel beats chance", *beats)


def screen(world: Population, rng: np.random.Generator) -> Findings:
    """Among ten times as many markers again, which are noise. A tenth of all values are missing."""
    cohort, noise = world.draw(rng), replace(world, terms=10 * world.terms)
    values = np.vstack([cohort.scores, noise.markers(rng, len(cohort.outcome))])
    values[rng.random(values.shape) < 0.1] = np.nan
    markers = Markers([*map(str, range(len(values)))], values)
    bare = replace(cohort, context=replace(cohort.context, scores=()), scores=(), markers=markers)
    result, truths = run("screen_markers", bare), _true_aucs(world)
    truths = np.pad(truths, (0, noise.terms), constant_values=0.5)
    best = result.markers[0]
    truth = truths[int(best.name)] if best.direction == "higher" else 1 - truths[int(best.name)]
    yield Missed("best marker, apparent", result.best.apparent - truth)
    yield Missed("best marker, held out", result.best.held_out - truth)

    claimed = result.ranked.q_values < 0.05
    if world.signal == "noise":
        yield Tested("Any of pure noise beats chance", claimed.any())
        return
    # One claim at random is false as often as the false discovery rate says.
    is_false = claimed.any() and rng.choice(np.flatnonzero(claimed)) >= world.terms
    yield Tested("A marker that beats chance is noise", bool(is_false))
    leader = int(np.abs(truths - 0.5).argmax())
    is_dismissed = claimed[leader] and str(leader) not in {best.name, *result.best.rivals}
    yield Tested("The true best is told from the best", bool(is_dismissed))


@cache
def _true_aucs(world: Population) -> np.ndarray:
    return np.array([*map(world.true_auc, np.eye(world.terms))])


def worlds(one_in: int) -> list[Population]:
    """Each size with each signal, in a share of the shapes and designs."""
    numbered = itertools.product(*map(enumerate, (SIZES, SIGNALS, SHAPES, DESIGNS)))
    return [
        Population(*size, signal, shape, design)
        for (i, size), (j, signal), (k, shape), (m, design) in numbered
        if (i + j + 3 * k + m) % one_in == 0
    ]


STUDIES = [
    Study(panel, 7, 200, worlds, "markers"),
    Study(published, 11, 50, worlds, "markers"),
    Study(screen, 7, 250, worlds, "markers"),
]
