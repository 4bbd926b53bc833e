"""Numerics: arrays in and numbers out, on scores for which higher means positive.

A module is imported when first used, as in `stats.roc.areas.AUC`, so that listing tools loads no
NumPy. NaN stands for an undefined figure here; results turn it into null.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
