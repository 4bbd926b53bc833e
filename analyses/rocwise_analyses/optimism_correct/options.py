"""The options of optimism_correct."""

from rocwise_analyses.shared.choosing import CutoffOptions


class Options(CutoffOptions):
    """Those of any choice of a cutoff."""
