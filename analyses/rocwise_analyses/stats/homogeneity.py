"""Whether a proportion differs between independent groups."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from rocwise_analyses.stats.comparison import Joint
from rocwise_analyses.stats.rates import Share


def of_shares(shares: Sequence[Share]) -> Joint | None:
    """Pearson's test. With clusters it takes effective sizes, as in Rao and Scott (1992)."""
    if (df := len(shares) - 1) < 1:
        return None
    values = np.array([share.value for share in shares])
    if not np.ptp(values):
        return Joint(0, df, 1)
    sizes = np.array([share.effective_size for share in shares])
    pooled = np.average(values, weights=sizes)
    statistic = float(sizes @ (values - pooled) ** 2 / (pooled * (1 - pooled)))
    return Joint(statistic, df, float(special.chdtrc(df, statistic)))
