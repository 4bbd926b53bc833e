"""Plain, slow and obviously right versions of the numerics, which follow rows one by one."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
from scipy import optimize


def wins(score, positive):
    """A matrix with 1 where a positive outscores a negative, and a half for a tie."""
    cases, controls = score[positive][:, None], score[~positive][None]
    return (cases > controls) + 0.5 * (cases == controls)


def delong_covariance(scores, positive):
    tables = [wins(score, positive) for score in scores]
    return sum(
        np.atleast_2d(np.cov([table.mean(axis=axis) for table in tables]))
        / tables[0].shape[1 - axis]
        for axis in (0, 1)
    )


def obuchowski_covariance(first, second, positive, cluster):
    """Obuchowski (1997), section 2, term by term."""
    clusters = np.unique(cluster)

    def sums(score):
        table = wins(score, positive)
        deviation = np.empty(len(score))
        deviation[positive] = table.mean(axis=1) - table.mean()
        deviation[~positive] = table.mean(axis=0) - table.mean()
        return [
            np.array([deviation[side & (cluster == each)].sum() for each in clusters])
            for side in (positive, ~positive)
        ]

    (x1, y1), (x2, y2) = sums(first), sums(second)
    m, n, total = positive.sum(), (~positive).sum(), len(clusters)
    with_cases, with_controls = (len(set(cluster[side])) for side in (positive, ~positive))
    return (
        with_cases / (with_cases - 1) * (x1 @ x2) / m**2
        + with_controls / (with_controls - 1) * (y1 @ y2) / n**2
        + total / (total - 1) * (x1 @ y2 + x2 @ y1) / (m * n)
    )


def rules(score, positive):
    """(cutoff, tp, fp) for every rule "score >= cutoff", from nobody to everyone."""
    found = [(math.inf, 0, 0)]
    for cutoff in sorted(set(score), reverse=True):
        flagged = score >= cutoff
        found.append((cutoff, int((flagged & positive).sum()), int((flagged & ~positive).sum())))
    return found


def partial_area(score, positive, focus, low, high):
    m, n = int(positive.sum()), int((~positive).sum())
    corners = [(Fraction(tp, m), 1 - Fraction(fp, n)) for _, tp, fp in rules(score, positive)]
    path = sorted(corners, key=lambda c: (c[0], -c[1]))
    if focus == "specificity":
        path = [(specificity, sensitivity) for sensitivity, specificity in reversed(path)]
    area = 0
    for (x0, y0), (x1, y1) in pairwise(path):
        left, right = max(x0, Fraction(str(low))), min(x1, Fraction(str(high)))
        if left < right:
            area += (right - left) * (y0 + (y1 - y0) * ((left + right) / 2 - x0) / (x1 - x0))
    return float(area)


def merit(criterion, sensitivity, specificity, prevalence, cost_ratio=None, target=None):
    """Higher is better, in exact fractions; None for a rule that misses the target."""
    hit, alarm = prevalence * sensitivity, (1 - prevalence) * (1 - specificity)
    miss, cleared = prevalence - hit, 1 - prevalence - alarm
    target = target and Fraction(str(target))
    sensitive_first, specific_first = (sensitivity, specificity), (specificity, sensitivity)
    match criterion:
        case "youden":
            return sensitivity + specificity
        case "cost":
            return -(Fraction(str(cost_ratio)) * miss + alarm)
        case "closest_topleft":
            return -((1 - sensitivity) ** 2 + (1 - specificity) ** 2)
        case "accuracy":
            return hit + cleared
        case "f1":
            return 2 * hit / (2 * hit + alarm + miss)
        case "equal_rates":
            return -abs(sensitivity - specificity)
        case "min_sensitivity":
            return specific_first if sensitivity >= target else None
        case "min_specificity":
            return sensitive_first if specificity >= target else None
        case "min_ppv":
            return sensitive_first if hit + alarm and hit / (hit + alarm) >= target else None
        case "min_npv":
            meets = cleared + miss and cleared / (cleared + miss) >= target
            return specific_first if meets else None
        case "max_flagged_share":
            return sensitive_first if hit + alarm <= target else None


def optima(score, positive, criterion, prevalence=None, **settings):
    """Every best (cutoff, tp, fp), most sensitive first."""
    m, n = int(positive.sum()), int((~positive).sum())
    share = Fraction(str(prevalence)) if prevalence else Fraction(m, m + n)
    merits = {
        rule: merit(criterion, Fraction(rule[1], m), 1 - Fraction(rule[2], n), share, **settings)
        for rule in rules(score, positive)
    }
    allowed = {rule: value for rule, value in merits.items() if value is not None}
    return [rule for rule in reversed(allowed) if allowed[rule] == max(allowed.values())]


def midpoint_chosen(score, positive, **criterion):
    cutoff = optima(score, positive, **criterion)[0][0]
    under = score[score < cutoff]
    return (cutoff + under.max()) / 2 if len(under) else -math.inf


def rates(score, positive, threshold):
    return np.array([(score[positive] >= threshold).mean(), (score[~positive] < threshold).mean()])


def resample(rng, positive):
    """Row numbers of a bootstrap resample, stratified by class."""
    sides = np.flatnonzero(positive), np.flatnonzero(~positive)
    return np.concatenate([rng.choice(side, len(side)) for side in sides])


def scores(seed, positives, negatives, decimals=1, shift=1.0):
    rng = np.random.default_rng(seed)
    positive = rng.permutation(np.arange(positives + negatives) < positives)
    return (rng.normal(size=len(positive)) + shift * positive).round(decimals), positive


CRITERIA = [
    {"criterion": "youden"},
    {"criterion": "cost", "cost_ratio": 3},
    {"criterion": "cost", "cost_ratio": 0.7, "prevalence": 0.3},
    {"criterion": "closest_topleft"},
    {"criterion": "accuracy"},
    {"criterion": "f1"},
    {"criterion": "f1", "prevalence": 0.05},
    {"criterion": "equal_rates"},
    {"criterion": "min_sensitivity", "target": 0.8},
    {"criterion": "min_specificity", "target": 0.9},
    {"criterion": "min_ppv", "target": 0.7},
    {"criterion": "min_npv", "target": 0.9, "prevalence": 0.2},
    {"criterion": "max_flagged_share", "target": 0.25},
]


def placements(score, positive):
    """Of the positives and of the negatives."""
    table = wins(score, positive)
    return table.mean(axis=1), table.mean(axis=0)


def delong_parts(sides):
    return [side.var(ddof=1) / len(side) for side in sides]


def welch_df(parts, sizes):
    return sum(parts) ** 2 / sum(part**2 / (n - 1) for part, n in zip(parts, sizes, strict=True))


def root(function, low, high):
    return optimize.brentq(function, low, high, xtol=1e-14)


def wilson(share, size, critical):
    """The two proportions whose own standard errors put them at the critical distance."""
    square = critical**2 / size
    return tuple(sorted(np.roots([1 + square, -2 * share - square, share**2]).real))


def effective_size(is_hit, cluster):
    """p (1 - p) over the variance of a ratio of cluster totals, and at most the cases."""
    share, members = is_hit.mean(), [is_hit[cluster == each] for each in np.unique(cluster)]
    squares = sum((each.sum() - share * len(each)) ** 2 for each in members)
    variance = squares / len(is_hit) ** 2 * len(members) / (len(members) - 1)
    return min(len(is_hit), share * (1 - share) / variance)


def clustered(seed, clusters=25, shift=1.0):
    """A score, the classes and the clusters, many of which hold both classes."""
    rng = np.random.default_rng(seed)
    cluster = np.repeat(np.arange(clusters), rng.integers(2, 7, clusters))
    positive = rng.random(len(cluster)) < rng.random(clusters)[cluster]
    noise = rng.normal(size=clusters)[cluster] + 0.5 * rng.normal(size=len(cluster))
    return noise + shift * positive, positive, cluster
