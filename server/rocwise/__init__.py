"""ROC analysis for assistants and pipelines. Each tool is a function here, a plugin's too."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from rocwise import api
from rocwise.api import report_from_json, run
from rocwise.display.in_python import PythonReport as Report
from rocwise.plugin import InputError
from rocwise.version import __version__

__all__ = ["InputError", "Report", "__version__", "report_from_json", "run"]


def __getattr__(name: str) -> Callable[..., Any]:
    # `from rocwise import cli` asks here first, and must not set every plugin loading.
    if name.startswith("_") or not name.isidentifier() or find_spec(f"{__name__}.{name}"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return api.function(name)


def __dir__() -> list[str]:
    return [*__all__, *api.function_names()]
