"""Numerics: arrays in and numbers out, on scores for which higher means positive.

A module is imported when first used, as in `stats.areas.AUC`, so that listing tools loads no
NumPy. NaN stands for an undefined figure here; results turn it into null.
"""

from functools import partial
from typing import TYPE_CHECKING

from rocwise_analyses.lazy import submodule

if TYPE_CHECKING:
    from rocwise_analyses.stats import areas as areas
    from rocwise_analyses.stats import arrays as arrays
    from rocwise_analyses.stats import assurance as assurance
    from rocwise_analyses.stats import benefit as benefit
    from rocwise_analyses.stats import binormal as binormal
    from rocwise_analyses.stats import calibration as calibration
    from rocwise_analyses.stats import choices as choices
    from rocwise_analyses.stats import comparison as comparison
    from rocwise_analyses.stats import contrast as contrast
    from rocwise_analyses.stats import criteria as criteria
    from rocwise_analyses.stats import curve as curve
    from rocwise_analyses.stats import cutoff_interval as cutoff_interval
    from rocwise_analyses.stats import goodness_of_fit as goodness_of_fit
    from rocwise_analyses.stats import heterogeneity as heterogeneity
    from rocwise_analyses.stats import homogeneity as homogeneity
    from rocwise_analyses.stats import inference as inference
    from rocwise_analyses.stats import intervals as intervals
    from rocwise_analyses.stats import logistic as logistic
    from rocwise_analyses.stats import mann_whitney as mann_whitney
    from rocwise_analyses.stats import measurement as measurement
    from rocwise_analyses.stats import methods as methods
    from rocwise_analyses.stats import multiclass as multiclass
    from rocwise_analyses.stats import non_inferiority as non_inferiority
    from rocwise_analyses.stats import optima as optima
    from rocwise_analyses.stats import outline as outline
    from rocwise_analyses.stats import plan as plan
    from rocwise_analyses.stats import planning as planning
    from rocwise_analyses.stats import precision as precision
    from rocwise_analyses.stats import rates as rates
    from rocwise_analyses.stats import reliability as reliability
    from rocwise_analyses.stats import sample as sample
    from rocwise_analyses.stats import selection as selection
    from rocwise_analyses.stats import shifts as shifts
    from rocwise_analyses.stats import targets as targets
    from rocwise_analyses.stats import thresholds as thresholds
    from rocwise_analyses.stats import venkatraman as venkatraman
else:
    __getattr__ = partial(submodule, __name__)
