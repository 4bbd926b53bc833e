"""The options of combine_markers."""

from rocwise.plugin import ResamplingOptions
from rocwise_analyses.shared.conventional import ConventionalOptions


class Options(ResamplingOptions, ConventionalOptions):
    """The model follows from the roles, so there is nothing else to choose."""
