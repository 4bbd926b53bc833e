"""The options of optimal_cutoff."""

from rocwise_analyses.shared.choosing import CutoffOptions


class Options(CutoffOptions):
    """Those of any choice of a cutoff."""
