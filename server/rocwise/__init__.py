"""ROC analysis for assistants and pipelines."""

from rocwise.api import report_from_json, run
from rocwise.core.report import Report
from rocwise.plugin import InputError
from rocwise.version import __version__

__all__ = ["InputError", "Report", "__version__", "report_from_json", "run"]
