"""Populations whose true figures are known, and samples from them."""

import itertools
import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from rocwise.plugin import Cohort, Context, Scale

SIZES = [(10, 10), (20, 20), (20, 200), (200, 20), (50, 50), (500, 5000)]
AUCS = [0.5, 0.7, 0.85, 0.95]
# The spread of the positives, where that of the negatives is 1.
SHAPES = {"equal": 1, "wide": 2, "narrow": 0.5, "five levels": 1, "clusters": 1}
# The correlation of two scores within a class, and of two rows within a cluster.
SHARED = 0.5


@dataclass(frozen=True)
class World:
    """Normal scores in each class. With clusters, the sizes count clusters of 1 to 4 rows."""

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
    def spread(self) -> float:
        return SHAPES[self.shape]

    @property
    def shift(self) -> float:
        return special.ndtri(self.auc) * math.hypot(1, self.spread)

    @property
    def weaker(self) -> "World":
        return replace(self, auc=(self.auc + 0.5) / 2)

    @cached_property
    def steps(self) -> np.ndarray:
        """Falling latent values that part the five levels, or else a fine grid."""
        if self.shape == "five levels":
            return np.linspace(self.shift + 0.5, -0.5, 4)
        return np.linspace(14, -10, 24_001)

    @cached_property
    def curve(self) -> tuple[np.ndarray, np.ndarray]:
        """The true false and true positive rates, from flagging nobody to flagging everyone."""
        hits = special.ndtr((self.shift - self.steps) / self.spread)
        return np.r_[0, special.ndtr(-self.steps), 1], np.r_[0, hits, 1]

    @cached_property
    def thresholds(self) -> np.ndarray:
        """On the scale of the scores, for each point of the curve."""
        inner = np.arange(3.5, 0, -1) if self.shape == "five levels" else self.steps
        return np.r_[np.inf, inner, -np.inf]

    @cached_property
    def risks(self) -> np.ndarray:
        """The true chance of being positive, between each two points of the curve."""
        alarms, hits = (np.diff(rate) + 1e-300 for rate in self.curve)
        odds = self.prevalence * hits / ((1 - self.prevalence) * alarms)
        return (odds / (1 + odds)).clip(1e-12, 1 - 1e-12)

    def mean_sensitivity(self, low: float = 0, high: float = 1) -> float:
        """Over this range of specificity."""
        rates = 1 - low - (high - low) * (np.arange(20_000) + 0.5) / 20_000
        return float(np.interp(rates, *self.curve).mean())

    def point_of(self, threshold: np.ndarray | float) -> np.ndarray:
        return np.searchsorted(-self.thresholds, -np.asarray(threshold), "right") - 1

    def rates_at(self, threshold: float) -> tuple[float, float]:
        """The sensitivity and specificity of "score >= threshold"."""
        if self.shape == "five levels":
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
        if not fixed_sizes:
            positives = int(np.clip(rng.binomial(total, self.prevalence), 2, total - 2))
        unit = np.arange(total * max(groups, 1))
        positive, group, cluster = unit % total < positives, unit // total, None
        noise = _correlated(rng, len(scores), len(unit))
        if self.shape == "clusters":
            # Half of the smaller class shares its cluster with one of the other class.
            mixed = min(positives, total - positives) // 2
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
        latent = np.where(positive, self.shift + self.spread * noise, noise)
        if self.shape == "five levels":
            return np.searchsorted(self.steps[::-1], latent).astype(float)
        return latent


def _correlated(rng: np.random.Generator, scores: int, size: int) -> np.ndarray:
    common, own = rng.normal(size=size), rng.normal(size=(scores, size))
    return math.sqrt(SHARED) * common + math.sqrt(1 - SHARED) * own


WORLDS = [World(*sizes, auc, shape) for sizes, auc, shape in itertools.product(SIZES, AUCS, SHAPES)]
