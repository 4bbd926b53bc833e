"""Whether a proportion differs between independent groups."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from rocwise_analyses.stats.arrays import Floats, Ints
from rocwise_analyses.stats.comparison import Joint
from rocwise_analyses.stats.rates import Share

# Cochran's rule: with fewer expected in a cell, the chi-squared distribution is not trusted.
FEWEST_EXPECTED = 5
MOST_SHUFFLES = 9999
# Hundreds of groups get fewer shuffles, so as to stay within this many draws.
MOST_DRAWS = 10**6
# NumPy's limit for drawing without replacement. Beyond it, replacing makes no difference.
MOST_WITHOUT_REPLACEMENT = 10**9


def of_shares(shares: Sequence[Share]) -> Joint | None:
    """Pearson's test. With clusters it takes effective sizes, as in Rao and Scott (1992)."""
    if (df := len(shares) - 1) < 1:
        return None
    values, totals, sizes = np.array(
        [(share.value, share.total, share.effective_size) for share in shares]
    ).T
    if not np.ptp(values):
        return Joint(0, df, 1)
    # One group's design effect is a noisy estimate, so none may fall under that of all groups.
    sizes = np.minimum(sizes, totals * (sizes.sum() / totals.sum()))
    rare = sizes * (values if np.average(values, weights=sizes) < 0.5 else 1 - values)
    statistic = float(_pearson(rare, sizes))
    if rare.sum() * sizes.min() / sizes.sum() < FEWEST_EXPECTED:
        return Joint(statistic, df, _shuffled_p(rare, sizes))
    return Joint(statistic, df, float(special.chdtrc(df, statistic)))


def _pearson(counts: Floats | Ints, sizes: Floats | Ints) -> Floats:
    pooled = counts.sum(axis=-1, keepdims=True) / sizes.sum()
    return np.asarray(((counts - sizes * pooled) ** 2 / (sizes * pooled * (1 - pooled))).sum(-1))


def _shuffled_p(rare: Floats, effective: Floats) -> float:
    """How often the rarer outcome, dealt at random among the groups, is spread as unevenly."""
    counts, sizes = (np.rint(each).astype(np.int64) for each in (rare, effective))
    if not 0 < (dealt := int(counts.sum())) < sizes.sum():
        return 1
    shuffles = min(MOST_SHUFFLES, MOST_DRAWS // len(sizes))
    generator = np.random.default_rng(0)
    if sizes.sum() < MOST_WITHOUT_REPLACEMENT:
        shuffled = generator.multivariate_hypergeometric(sizes, dealt, shuffles)
    else:
        shuffled = generator.multinomial(dealt, sizes / sizes.sum(), shuffles)
    as_uneven = _pearson(shuffled, sizes) >= _pearson(counts, sizes) * (1 - 1e-9)
    return (int(as_uneven.sum()) + 1) / (shuffles + 1)
