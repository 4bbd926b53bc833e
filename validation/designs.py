"""Studies with sampling weights, several readers, cross-validation, centres and months."""

import itertools
import math
from dataclasses import astuple, dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from scipy import special, stats

from rocwise.plugin import Cohort, Context, Scale, Variable
from validation import studies
from validation.findings import (
    Covered,
    Detected,
    Findings,
    Study,
    Tested,
    rejects,
    run,
    with_scores,
    with_true_risks,
)
from validation.worlds import World, worlds

SCHEMES = ["by score", "down-sampled", "survey"]
# A population has so many times the cases of the world that it is made from.
LARGER = 3


@dataclass(frozen=True)
class Sampled(World):
    """The sizes are those of a population, of which about a third are taken, with known chances."""

    scheme: str = SCHEMES[0]

    def __str__(self) -> str:
        sizes = f"{self.positives // LARGER}+{self.negatives // LARGER}"
        return f"About {sizes}, {self.scheme}, AUC {self.auc}, {self.shape}"

    def draw(self, rng: np.random.Generator, *args: Any, **options: Any) -> Cohort:
        whole = super().draw(rng, *args, **options)
        rows, stratum = len(whole.outcome), None
        unit = np.arange(rows) if whole.cluster is None else whole.cluster
        if self.scheme == "by score":  # as when a positive test prompts verification
            chance = 0.12 + 0.5 * stats.rankdata(whole.scores[0]) / rows
        elif self.scheme == "down-sampled":
            chance = np.where(whole.outcome, 0.5, 0.2)
        else:
            stratum = rng.integers(4, size=rows)[unit]
            chance = np.array([0.15, 0.25, 0.4, 0.7])[stratum]
        taken = rng.random(rows)[unit] < chance
        if any(len(np.unique(unit[taken & side])) < 5 for side in (whole.outcome, ~whole.outcome)):
            return self.draw(rng, *args, **options)

        def codes(values: np.ndarray | None) -> np.ndarray | None:
            return None if values is None else np.unique_inverse(values[taken]).inverse_indices

        return replace(
            whole,
            outcome=whole.outcome[taken],
            scores=tuple(each[taken] for each in whole.scores),
            group=None if whole.group is None else whole.group[taken],
            cluster=codes(whole.cluster),
            stratum=codes(stratum),
            weight=1 / chance[taken],
        )


def sampled_worlds(one_in: int) -> list[World]:
    return [
        Sampled(LARGER * each.positives, LARGER * each.negatives, *astuple(each)[2:], scheme)
        for each, scheme in zip(_not_huge(one_in), itertools.cycle(SCHEMES))
    ]


def _not_huge(one_in: int) -> list[World]:
    return [each for each in worlds(one_in) if each.negatives < 1000]


@dataclass(frozen=True)
class ReaderStudy:
    """Roe and Metz's (1997) model: cases and readers each have a part that the modalities share."""

    readers: int
    cases: int
    separation: float
    kind: str

    def __str__(self) -> str:
        sizes = f"{self.readers} readers of {self.cases}+{self.cases}"
        return f"{sizes}, separation {self.separation}, {self.kind}"

    def ratings(
        self, rng: np.random.Generator, readers: int, cases: int, gain: float = 0
    ) -> np.ndarray:
        """Modalities by readers by cases, the positives first."""

        def part(variance: float, *shape: int) -> np.ndarray:
            return math.sqrt(variance) * rng.normal(size=shape)

        noise = part(0.3, 1, 1, 2 * cases) + part(0.2, 2, 1, 2 * cases)
        noise = noise + part(0.2, 1, readers, 2 * cases) + part(0.3, 2, readers, 2 * cases)
        skill = self.separation + part(0.06, 1, readers, 1) + part(0.04, 2, readers, 1)
        skill[0] += gain
        noise[..., :cases] = noise[..., :cases] * (1.5 if self.kind == "wider" else 1) + skill
        return np.digitize(noise, [-0.3, 0.5, 1.2, 2]) * 1.0 if self.kind == "ratings" else noise

    @property
    @cache  # noqa: B019  (there are few, and they live as long as the run)
    def auc(self) -> float:
        rng = np.random.default_rng(0)
        ranks = (stats.rankdata(self.ratings(rng, 50, 200), axis=2) for _ in range(200))
        return (np.mean([each[..., :200].mean() for each in ranks]) - 100.5) / 200

    def draw(self, rng: np.random.Generator, gain: float = 0) -> Cohort:
        ratings = self.ratings(rng, self.readers, self.cases, gain)
        is_read = rng.random(ratings.shape) > (0.15 if self.kind == "gaps" else 0)
        modality, reader, case = np.nonzero(is_read)
        context = Context(
            scores=(Scale("rating"),), groups=("a", "b"), variables=_labels(reader=self.readers)
        )
        return Cohort(
            context,
            case < self.cases,
            (ratings[is_read],),
            group=modality,
            cluster=np.unique_inverse(case).inverse_indices,
            columns={"reader": (reader,)},
        )


def reader_studies(one_in: int) -> list[ReaderStudy]:
    kinds = ["normal", "wider", "ratings", "gaps"]
    every = itertools.product([3, 5, 12], [25, 100], [0.8, 1.6, 2.4], kinds)
    return [ReaderStudy(*each) for each in every][::one_in]


def readers(world: ReaderStudy, rng: np.random.Generator) -> Findings:
    result = run("compare_rocs", world.draw(rng))
    yield Covered("Mean AUC of readers", result.curves[0].auc, world.auc)
    yield Tested("Two modalities", rejects(result.comparisons[0]))
    better = world.draw(rng, gain=0.6)
    found = (
        rejects(run("compare_rocs", better, conventional=way).comparisons[0])
        for way in (False, True)
    )
    yield Detected("A better modality", *found)


@dataclass(frozen=True)
class CrossValidation:
    """Two linear models, each of its own features, and equally good unless one has a gain."""

    positives: int
    folds: int
    repeats: int
    separation: float
    features: int

    def __str__(self) -> str:
        sizes = f"{self.positives}+{2 * self.positives} in {self.repeats} x {self.folds} folds"
        return f"{sizes}, separation {self.separation}, {self.features} features"

    def draw(self, rng: np.random.Generator, gain: float = 0) -> tuple[Cohort, float]:
        """With the mean true AUC of the first model's fits."""
        outcome = np.arange(3 * self.positives) < self.positives
        shifts = np.array([self.separation + gain, self.separation]) / math.sqrt(self.features)
        values = (
            rng.normal(size=(2, len(outcome), self.features)) + np.outer(shifts, outcome)[..., None]
        )
        scores, folds, truths = np.empty((2, self.repeats, len(outcome))), [], []
        for repeat in range(self.repeats):
            folds.append(np.lexsort([rng.random(len(outcome)), outcome]).argsort() % self.folds)
            for held in (folds[-1] == fold for fold in range(self.folds)):
                weights = values[:, outcome & ~held].mean(1) - values[:, ~outcome & ~held].mean(1)
                scores[:, repeat, held] = np.einsum("mcf,mf->mc", values[:, held], weights)
                reach = shifts[0] * weights[0].sum() / np.linalg.norm(weights[0])
                truths.append(special.ndtr(reach / math.sqrt(2)))
        context = Context(
            scores=(Scale("a"), Scale("b")), variables=_labels(fold=self.folds, repeat=self.repeats)
        )
        columns = {
            "fold": (np.concatenate(folds),),
            "repeat": (np.arange(self.repeats).repeat(len(outcome)),),
        }
        cohort = Cohort(
            context, np.tile(outcome, self.repeats), (*scores.reshape(2, -1),), columns=columns
        )
        return cohort, float(np.mean(truths))


def cross_validations(one_in: int) -> list[CrossValidation]:
    every = itertools.product([20, 50, 150], [(5, 1), (10, 1), (5, 5)], [0, 0.8, 2], [2, 10])
    return [CrossValidation(size, *runs, *rest) for size, runs, *rest in every][::one_in]


def folds(world: CrossValidation, rng: np.random.Generator) -> Findings:
    cohort, truth = world.draw(rng)
    result, way = run("compare_rocs", cohort), "repeated folds" if world.repeats > 1 else "folds"
    yield Covered(f"Mean AUC of {way}", next(c.auc for c in result.curves if c.name == "a"), truth)
    yield Tested(f"Two models over {way}", rejects(result.comparisons[0]))
    better = world.draw(rng, gain=0.8)[0]
    found = (
        rejects(run("compare_rocs", better, conventional=way).comparisons[0])
        for way in (False, True)
    )
    yield Detected("A better model", *found)


def _labels(**sizes: int) -> dict[str, tuple[Variable, ...]]:
    return {role: (Variable(role, tuple(map(str, range(size)))),) for role, size in sizes.items()}


def months(world: World, rng: np.random.Generator) -> Findings:
    """Four that are alike."""
    cohort = world.draw(rng, groups=4, fixed_sizes=False)
    cohort = replace(cohort, context=replace(cohort.context, group_places=(0, 1, 2, 3)))
    result, auc = run("roc_curve", cohort), world.mean_sensitivity()
    yield Covered("Adjusted AUC", result.adjusted_auc, auc)
    yield Tested("Trend of the AUC", rejects(result.trend))
    cut = run("evaluate_cutoff", cohort, cutoff=_middle(world))
    yield Tested("Trend of a rate", rejects(cut.trend.get("sensitivity")))
    other = next(row for row in cut.subgroups if row.name != cut.reference)
    yield Covered("Ratio of flagged shares", other.flagged_ratio, 1)
    yield Covered("Ratio of PPVs", other.ppv_ratio, 1)
    if not world.is_useless:
        yield Tested(
            "Trend of calibration",
            rejects(run("calibration", with_true_risks(world, cohort)).trend),
        )


def clinical(world: World, rng: np.random.Generator) -> Findings:
    cohort, cutoff = world.draw(rng, (world, world)), _middle(world)
    yield Tested(
        "Two average precisions",
        rejects(run("compare_rocs", cohort, measure="average_precision").comparisons[0]),
    )
    cohort, (sensitivity, specificity) = with_scores(cohort, 0), world.rates_at(cutoff)
    point = run("evaluate_cutoff", cohort, cutoff=cutoff, ci_method="exact").point
    yield Covered("Sensitivity, exact", point.sensitivity, sensitivity)
    if max(sensitivity, specificity) < 1:
        odds = sensitivity * specificity / (1 - sensitivity) / (1 - specificity)
        yield Covered("Odds ratio", point.odds_ratio, odds)


def case_control(world: World, rng: np.random.Generator) -> Findings:
    """The risks are right where negatives are five times as common as here."""
    if world.is_useless:
        return
    wide = replace(world, negatives=5 * world.negatives)
    cohort = with_true_risks(wide, world.draw(rng))
    result = run("calibration", cohort, prevalence=wide.prevalence)
    yield Covered("Observed over expected, at a prevalence", result.observed_over_expected, 1)
    yield Covered("Slope, at a prevalence", result.slope, 1)
    yield Tested("Calibration, at a prevalence", rejects(result.test))
    doubled = replace(
        cohort, scores=(special.expit(special.logit(cohort.scores[0]) + math.log(2)),)
    )
    found = (
        rejects(run("calibration", doubled, prevalence=wide.prevalence, conventional=way).test)
        for way in (False, True)
    )
    yield Detected("Calibration at a prevalence, all odds doubled", *found)


def _middle(world: World) -> float:
    """The cutoff whose true specificity is nearest 0.8."""
    at = 1 + np.abs(world.curve[0][1:-1] - 0.2).argmin()
    return float(world.thresholds[at])


@dataclass(frozen=True)
class Centres:
    """They differ in the logit of the AUC, and in the intercept, by this standard deviation."""

    centres: int
    cases: int
    auc: float
    spread: float

    def __str__(self) -> str:
        return f"{self.centres} centres of about {self.cases}, AUC {self.auc}, spread {self.spread}"


def centre_studies(one_in: int) -> list[Centres]:
    every = itertools.product([5, 10, 25], [80, 500], [0.7, 0.88], [0, 0.15, 0.4])
    return [Centres(*each) for each in every][::one_in]


def centres(world: Centres, rng: np.random.Generator) -> Findings:
    group = np.arange(world.centres).repeat(
        (world.cases * rng.uniform(0.5, 1.5, world.centres)).astype(int)
    )
    *aucs, new_auc = special.expit(
        rng.normal(special.logit(world.auc), world.spread, world.centres + 1)
    )
    context = Context(scores=(Scale("score"),), groups=tuple(map(str, range(world.centres))))
    outcome, noise = rng.random(len(group)) < 0.3, rng.normal(size=len(group))
    score = noise + outcome * math.sqrt(2) * special.ndtri(aucs)[group]
    pooled = run("roc_curve", Cohort(context, outcome, (score,), group=group)).pooled
    yield Covered("Pooled AUC", pooled.auc, world.auc)
    yield Covered("AUC in a new centre", pooled.prediction, new_auc)

    shifts = rng.normal(0, world.spread, world.centres + 1)
    log_odds = math.sqrt(2) * special.ndtri(world.auc) * noise - 1
    outcome = rng.random(len(group)) < special.expit(log_odds + shifts[group])
    pooled = run(
        "calibration", Cohort(context, outcome, (special.expit(log_odds),), group=group)
    ).pooled
    yield Covered("Pooled intercept", pooled["intercept"].mean, 0)
    yield Covered("Intercept in a new centre", pooled["intercept"].prediction, shifts[-1])
    yield Covered("Pooled slope", pooled["slope"].mean, 1)


STUDIES = [
    *(
        Study(once, one_in, 250, sampled_worlds, "weights")
        for once, one_in in [
            (studies.auc, 5),
            (studies.paired, 10),
            (studies.fixed_cutoff, 10),
            (studies.precision, 10),
            (studies.risks, 13),
            (studies.partial, 13),
            (studies.cutoff, 13),
        ]
    ),
    Study(readers, 5, 250, reader_studies, "designs"),
    Study(folds, 4, 250, cross_validations, "designs"),
    Study(centres, 2, 250, centre_studies, "designs"),
    Study(months, 13, 250, _not_huge, "designs"),
    Study(clinical, 7, 250, _not_huge, "designs"),
    Study(case_control, 7, 250, _not_huge, "designs"),
]
