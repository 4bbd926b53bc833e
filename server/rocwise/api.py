"""The Python interface."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any, cast

from rocwise.core.report import Report
from rocwise.core.workspace import Workspace
from rocwise.tools.discovery import discover_tools


def run(tool: str, /, **arguments: Any) -> Any:
    """Run a tool with the arguments that it takes over MCP; `data` may also be a DataFrame.

    An analysis returns a `Report`. A call that cannot be answered raises `InputError`.
    """
    return _registry().find(tool).call(arguments, Workspace.local())


def report_from_json(given: str | bytes | Mapping[str, Any]) -> Report[Any]:
    """The Report whose JSON this version of rocwise gave. JSON holds no charts, so it has none."""
    fields = given if isinstance(given, Mapping) else json.loads(given)
    return cast(Report[Any], _registry().find(fields["tool"]).answer.model_validate(fields))


_registry = cache(discover_tools)
