"""How the scores of each class are distributed, on a latent scale where negatives are N(0, 1)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

# The share of positives above each latent value, given how strong the marker is, from 0 up.
Survival = Callable[[np.ndarray, float], np.ndarray]


def _normal(spread: float) -> Survival:
    return lambda latent, strength: special.ndtr((strength - latent) / spread)


def _lehmann(latent: np.ndarray, strength: float) -> np.ndarray:
    return np.exp(special.log_ndtr(-latent) / (1 + strength**2))


def _heavy_tails(latent: np.ndarray, strength: float) -> np.ndarray:
    """Two t distributions with 3 degrees of freedom, a shift apart."""
    return special.stdtr(3, 2 * strength + special.stdtrit(3, special.ndtr(-latent.clip(-8, 8))))


def _subtype(latent: np.ndarray, strength: float) -> np.ndarray:
    raised = np.tanh(strength)
    return raised * special.ndtr(4 - latent) + (1 - raised) * special.ndtr(-latent)


def _low_tail(latent: np.ndarray, strength: float) -> np.ndarray:
    return 0.96 * special.ndtr(strength - latent) + 0.04 * special.ndtr(-3 - latent)


SHIFTED = _normal(1)


@dataclass(frozen=True)
class Shape:
    survival: Survival = SHIFTED
    # From the strength, the rising latent values that part the levels of a score that has few.
    levels: Callable[[float], np.ndarray] | None = None
    # The share of negatives whose results are all reported as one lowest value.
    undetected: float = 0
    # The score that is reported for a latent value.
    scale: Callable[[np.ndarray], np.ndarray] = np.asarray
    is_clustered: bool = False


SHAPES = {
    "equal": Shape(),
    "wide": Shape(_normal(2)),
    "narrow": Shape(_normal(0.5)),
    "five levels": Shape(levels=lambda strength: np.linspace(-0.5, strength + 0.5, 4)),
    "clusters": Shape(is_clustered=True),
    "skewed": Shape(_lehmann, scale=lambda latent: -special.log_ndtr(-latent)),
    "heavy tails": Shape(_heavy_tails),
    "subtype": Shape(_subtype),
    "low tail": Shape(_low_tail),
    "detection limit": Shape(undetected=0.8),
    "binary": Shape(levels=lambda strength: np.array([special.ndtri(0.9)])),
}
