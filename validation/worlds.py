"""Populations whose true figures are known, and samples from them."""

import itertools
import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy import optimize, special

from rocwise.plugin import Cohort, Context, Scale
from validation.shapes import SHAPES, Shape

SIZES = [(20, 20), (20, 200), (200, 20), (50, 50), (200, 200), (500, 5000)]
AUCS = [0.5, 0.7, 0.85, 0.95]
# The correlation of two scores within a class, and of two rows within a cluster.
SHARED = 0.5
# Falling latent values.
GRID = np.linspace(20, -10, 30_001)


@dataclass(frozen=True)
class World:
    """`auc` is that of the latent score. With clusters, the sizes count clusters of 1 to 4 rows."""

    positives: int
    negatives: int
    auc: float
    shape: str

    def __str__(self) -> str:
        return f"{self.positives}+{self.negatives}, AUC {self.auc}, {self.shape}"

    @property
    def prevalence(self) -> float:
        return self.positives / (self.positives + self.negatives)

    @property
    def form(self) -> Shape:
        return SHAPES[self.shape]

    @property
    def weaker(self) -> "World":
        return replace(self, auc=(self.auc + 0.5) / 2)

    @property
    def strength(self) -> float:
        return _strength(self.shape, self.auc)

    @property
    def curve(self) -> tuple[np.ndarray, np.ndarray]:
        """The true false and true positive rates, from flagging nobody to flagging everyone."""
        return _curve(self.shape, self.auc)

    @property
    def thresholds(self) -> np.ndarray:
        """On the scale of the scores, for each point of the curve."""
        return _thresholds(self.shape, self.auc)

    @property
    @cache  # noqa: B019  (there are few worlds, and they live as long as the run)
    def risks(self) -> np.ndarray:
        """The true chance of being positive, between each two points of the curve."""
        alarms, hits = (np.diff(rate) + 1e-300 for rate in self.curve)
        odds = self.prevalence * hits / ((1 - self.prevalence) * alarms)
        return (odds / (1 + odds)).clip(1e-12, 1 - 1e-12)

    @property
    def is_useless(self) -> bool:
        return not self.strength

    def mean_specificity(self, low: float, high: float) -> float:
        """Over this range of sensitivity."""
        rates = low + (high - low) * (np.arange(20_000) + 0.5) / 20_000
        return float(1 - np.interp(rates, *self.curve[::-1]).mean())

    def mean_sensitivity(self, low: float = 0, high: float = 1) -> float:
        """Over this range of specificity."""
        rates = 1 - low - (high - low) * (np.arange(20_000) + 0.5) / 20_000
        return float(np.interp(rates, *self.curve).mean())

    def point_of(self, threshold: np.ndarray | float) -> np.ndarray:
        return len(self.thresholds) - 1 - np.searchsorted(self.thresholds[::-1], threshold)

    def rates_at(self, threshold: float) -> tuple[float, float]:
        """The sensitivity and specificity of "score >= threshold"."""
        if self.form.levels:
            threshold = np.ceil(threshold) - 0.5
        alarms, hits = (rate[self.point_of(threshold)] for rate in self.curve)
        return float(hits), float(1 - alarms)

    def draw(
        self,
        rng: np.random.Generator,
        scores: tuple["World", ...] = (),
        groups: int = 0,
        fixed_sizes: bool = True,
    ) -> Cohort:
        """A score for each of `scores`, or one. Each group is a whole sample of its own."""
        scores = scores or (self,)
        positives, total = self.positives, self.positives + self.negatives
        # Half of the smaller class shares its cluster with one of the other class.
        mixed = min(positives, self.negatives) // 2 if self.form.is_clustered else 0
        if not fixed_sizes:  # whole clusters are drawn, each independently of the others
            kinds = np.array([positives - mixed, self.negatives - mixed, mixed])
            ill, well, mixed = rng.multinomial(kinds.sum(), kinds / kinds.sum()).tolist()
            positives, total = max(ill, 2) + mixed, max(ill, 2) + max(well, 2) + 2 * mixed
        unit = np.arange(total * max(groups, 1))
        positive, group, cluster = unit % total < positives, unit // total, None
        noise = _correlated(rng, len(scores), len(unit))
        if self.form.is_clustered:
            unit = np.where(unit % total >= total - mixed, unit - (total - mixed), unit)
            rows = np.repeat(np.arange(len(unit)), rng.integers(1, 5, len(unit)))
            positive, group, unit = positive[rows], group[rows], unit[rows]
            own = _correlated(rng, len(scores), len(rows))
            noise = math.sqrt(SHARED) * noise[:, unit] + math.sqrt(1 - SHARED) * own
            cluster = np.unique_inverse(unit).inverse_indices
        context = Context(
            scores=tuple(Scale(f"score {i}") for i in range(len(scores))),
            groups=tuple(map(str, range(groups))),
            cluster=None if cluster is None else "cluster",
            n_positive=int(positive.sum()),
            n_negative=int((~positive).sum()),
            n_clusters=None if cluster is None else int(cluster.max()) + 1,
        )
        drawn = tuple(
            world._scores(each, positive) for world, each in zip(scores, noise, strict=True)
        )
        return Cohort(context, positive, drawn, group=group if groups else None, cluster=cluster)

    def _scores(self, noise: np.ndarray, positive: np.ndarray) -> np.ndarray:
        latent, form = noise.copy(), self.form
        survival = _survival(self.shape, self.auc)
        latent[positive] = np.interp(special.ndtr(-noise[positive]), survival, GRID)
        if form.levels:
            return np.searchsorted(form.levels(self.strength), latent).astype(float)
        limit = special.ndtri(form.undetected)
        return form.scale(np.where(latent < limit, limit - 0.1, latent))


@cache
def _strength(shape: str, auc: float) -> float:
    def excess(strength: float) -> float:
        return np.trapezoid(SHAPES[shape].survival(GRID, strength), special.ndtr(-GRID)) - auc

    return 0 if abs(excess(0)) < 1e-6 and auc == 0.5 else optimize.brentq(excess, 0, 8)


@cache
def _survival(shape: str, auc: float) -> np.ndarray:
    return SHAPES[shape].survival(GRID, _strength(shape, auc))


def _steps(shape: str, auc: float) -> np.ndarray:
    """The falling latent values that part the scores which can be reported."""
    form = SHAPES[shape]
    if form.levels:
        return form.levels(_strength(shape, auc))[::-1]
    return GRID[special.ndtr(GRID) >= form.undetected]


@cache
def _curve(shape: str, auc: float) -> tuple[np.ndarray, np.ndarray]:
    steps = _steps(shape, auc)
    hits = SHAPES[shape].survival(steps, _strength(shape, auc))
    return np.r_[0, special.ndtr(-steps), 1], np.r_[0, hits, 1]


@cache
def _thresholds(shape: str, auc: float) -> np.ndarray:
    steps, form = _steps(shape, auc), SHAPES[shape]
    inner = np.arange(len(steps), 0, -1) - 0.5 if form.levels else form.scale(steps)
    return np.r_[np.inf, inner, -np.inf]


def _correlated(rng: np.random.Generator, scores: int, size: int) -> np.ndarray:
    common, own = rng.normal(size=size), rng.normal(size=(scores, size))
    return math.sqrt(SHARED) * common + math.sqrt(1 - SHARED) * own


def worlds(one_in: int) -> list[World]:
    """Every combination, or a share that still pairs each shape with each size and each AUC."""
    numbered = itertools.product(*map(enumerate, (SIZES, AUCS, SHAPES)))
    return [
        World(*sizes, auc, shape)
        for (i, sizes), (j, auc), (k, shape) in numbered
        if (i + j + k) % one_in == 0
    ]
