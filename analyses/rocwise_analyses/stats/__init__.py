"""Numerics: arrays in and numbers out, on scores for which higher means positive.

A module is imported when first used, as in `stats.areas.Area`, so that listing tools loads no
NumPy. NaN stands for an undefined figure here; results turn it into null.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rocwise_analyses.stats import areas as areas
    from rocwise_analyses.stats import auc as auc
    from rocwise_analyses.stats import comparison as comparison
    from rocwise_analyses.stats import criteria as criteria
    from rocwise_analyses.stats import curve as curve
    from rocwise_analyses.stats import intervals as intervals
    from rocwise_analyses.stats import measurement as measurement
    from rocwise_analyses.stats import optima as optima
    from rocwise_analyses.stats import outline as outline
    from rocwise_analyses.stats import plan as plan
    from rocwise_analyses.stats import rates as rates
    from rocwise_analyses.stats import sample as sample
    from rocwise_analyses.stats import selection as selection
    from rocwise_analyses.stats import thresholds as thresholds
    from rocwise_analyses.stats import venkatraman as venkatraman
else:

    def __getattr__(name: str) -> ModuleType:
        if name.startswith("_"):
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
