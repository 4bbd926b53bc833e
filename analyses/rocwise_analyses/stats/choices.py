"""The names of choices that callers make. Options import them, so this module loads no NumPy."""

from typing import Literal

Alternative = Literal["two_sided", "greater", "less"]
AucMethod = Literal["delong_score", "delong_logit", "delong", "hanley_mcneil", "bootstrap"]
Focus = Literal["specificity", "sensitivity"]
RegionMethod = Literal["score", "percentile"]
TargetName = Literal[
    "min_sensitivity", "min_specificity", "min_ppv", "min_npv", "max_flagged_share"
]
