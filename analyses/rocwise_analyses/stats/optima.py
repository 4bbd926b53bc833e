"""The best cutoffs of a curve, and those nearly as good."""

import numpy as np

from rocwise_analyses.stats.arrays import Floats, Ints
from rocwise_analyses.stats.criteria import CLOSEST_TOPLEFT, DOUBT, YOUDEN, Criterion, Tally
from rocwise_analyses.stats.curve import Curve

NEAR_YOUDEN = 0.05
NEAR_SHARE_OF_GAIN = 0.1

# Points are looked at one by one only in blocks whose ceiling is high enough.
BLOCK = 256


def tally_at(curve: Curve, points: Ints) -> Tally:
    tp, fp = (side.astype(np.float64) for side in curve.at(points))
    return Tally(tp, fp, float(curve.positives), float(curve.negatives))


def best_points(curve: Curve, criterion: Criterion) -> Ints:
    """Every exactly tied optimum, most sensitive first; none if no rule meets the target."""
    floor = criterion.merit(tally_at(curve, _block_edges(curve))).max()
    points = candidates(curve, criterion, floor)
    tally = tally_at(curve, points)
    merit = criterion.merit(tally)
    finalists = np.flatnonzero((merit >= merit.max(initial=floor) - DOUBT) & (merit > -np.inf))
    if len(finalists) > 1:
        exact = criterion.exact_merit(tally, finalists)
        finalists = finalists[exact == exact.max()]
    return points[finalists][::-1]


def merit_at(curve: Curve, criterion: Criterion, point: int) -> float:
    return float(criterion.merit(tally_at(curve, np.array([point])))[0])


def objective(curve: Curve, criterion: Criterion, points: Ints) -> Floats:
    """The objective on the scale on which people speak of it, higher being better."""
    merit = criterion.merit(tally_at(curve, points))
    return -np.sqrt(-merit) if criterion is CLOSEST_TOPLEFT else merit


def near_points(curve: Curve, criterion: Criterion, best: int) -> Ints:
    """The flat summit of an objective that has no target."""
    summit, *trivial = objective(curve, criterion, np.array([best, 0, curve.last]))
    margin = NEAR_YOUDEN if criterion is YOUDEN else NEAR_SHARE_OF_GAIN * (summit - max(trivial))
    floor = summit - margin
    if criterion is CLOSEST_TOPLEFT:
        floor = -(floor**2)
    points = candidates(curve, criterion, floor)
    return np.compress(criterion.merit(tally_at(curve, points)) >= floor - DOUBT, points)


def highest_predictive_values(curve: Curve, prevalence: float) -> tuple[float, float]:
    """The best PPV and the best NPV that any cutoff has."""
    tp, fp = curve.shape
    hit, alarm = prevalence * tp / tp[-1], (1 - prevalence) * fp / fp[-1]
    miss, cleared = hit[-1] - hit, alarm[-1] - alarm
    ppv = hit[1:] / (hit + alarm)[1:]
    npv = cleared[:-1] / (cleared + miss)[:-1]
    return float(ppv.max()), float(npv.max())


def _block_edges(curve: Curve) -> Ints:
    return np.append(np.arange(0, curve.last, BLOCK), curve.last)


def candidates(curve: Curve, criterion: Criterion, floor: float) -> Ints:
    """Rising points, among them all whose merit reaches the floor."""
    if curve.last <= BLOCK:
        return np.arange(curve.last + 1)
    edges = _block_edges(curve)
    ceiling = criterion.ceiling(tally_at(curve, edges[:-1]), tally_at(curve, edges[1:]))
    starts = edges[:-1][(ceiling >= floor - DOUBT) & (ceiling > -np.inf)]
    points = (starts[:, None] + np.arange(1, BLOCK + 1)).ravel()
    return np.append(0, points[points <= curve.last])
