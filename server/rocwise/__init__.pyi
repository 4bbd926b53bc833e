from collections.abc import Callable
from typing import Any

from rocwise.api import report_from_json as report_from_json
from rocwise.api import run as run
from rocwise.display.in_python import PythonReport
from rocwise.plugin import InputError as InputError
from rocwise.version import __version__ as __version__
from rocwise_analyses.functions import *  # noqa: F403

Report = PythonReport

# The tools of other plugins.
def __getattr__(name: str) -> Callable[..., PythonReport[Any]]: ...
