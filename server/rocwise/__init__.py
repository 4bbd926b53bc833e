"""ROC analysis for assistants and pipelines."""

from rocwise.api import run
from rocwise.calls.report import Report
from rocwise.plugin import InputError
from rocwise.version import __version__

__all__ = ["InputError", "Report", "__version__", "run"]
