"""Bootstrap resamples and training splits, dealt by the design within a budget of work."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
